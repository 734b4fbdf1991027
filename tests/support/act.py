"""Running a workflow under act, on this machine and with no network."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.games import CHECKOUT

TOOLS = CHECKOUT / ".ci/tools"
# What GitHub's runners have.
PYTHON = TOOLS / "python/bin/python3.14"
UV = Path(sys.executable).with_name("uv")
OFFLINE = {
    "UV_CACHE_DIR": str(TOOLS / "uv-cache"),
    "UV_OFFLINE": "1",
    "UV_PYTHON_DOWNLOADS": "never",
}
_ACTIONS = Path(__file__).with_name("actions")
# By default act listens on the machine's outward address, and calls other hosts.
_OPTIONS = [
    *("-P", "ubuntu-latest=-self-hosted", "--no-skip-checkout", "--action-offline-mode"),
    *("--no-cache-server", "--container-daemon-socket", "-", "--github-instance", "127.0.0.1"),
    *("--artifact-server-addr", "127.0.0.1", "--cache-server-addr", "127.0.0.1"),
]


@dataclass
class Job:
    workflow: str
    event: str
    succeeded: bool
    log: str

    @property
    def skipped(self):
        return self.succeeded and "Job succeeded" not in self.log


def require_libraries():
    if not (PYTHON.exists() and Path(OFFLINE["UV_CACHE_DIR"]).is_dir()):
        pytest.skip("there is no Python 3.14 and cache of libraries, which .ci/run installs")


class Act:
    """`pages` is where a site is deployed to, and `jobs` has all that were run."""

    def __init__(self, folder):
        self.program = shutil.which("act")
        if self.program is None:
            pytest.skip("act is not on PATH")
        require_libraries()
        self.folder, self.pages, self.jobs = folder, folder / "pages", []
        for link, target in {"bin/python3": PYTHON, "uv/uv": UV}.items():
            (folder / link).parent.mkdir(parents=True)
            (folder / link).symlink_to(target)

    def run(self, files, name, event, payload, env, secrets):
        """`files` is the text of each workflow by its name, since one may call another."""
        work = self.folder / f"job-{len(self.jobs)}"
        (workflows := work / ".github/workflows").mkdir(parents=True)
        for file, text in files.items():
            (workflows / file).write_text(text)
        (work / "event.json").write_text(json.dumps(payload))
        command = [self.program, event, "-W", workflows / name, "-e", "event.json", *_OPTIONS]
        for action in set(re.findall(r"uses: ([\w/-]+@\w+)", "".join(files.values()))):
            stand_in = _ACTIONS / action.partition("@")[0].partition("/")[2]
            command += ["--local-repository", f"{action}={stand_in}"]
        env = env | OFFLINE | {"STAND_INS": self.folder}
        command += [f"--env={key}={value}" for key, value in env.items()]
        command += [f"--secret={key}={value}" for key, value in secrets.items()]
        path = [self.folder / "bin", Path(shutil.which("git")).parent, os.defpath]
        own = {"PATH": os.pathsep.join(map(str, path)), "HOME": str(work)}
        done = subprocess.run(
            command,
            cwd=work,
            env=own | {"ACT_DISABLE_VERSION_CHECK": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        shutil.rmtree(work, ignore_errors=True)
        self.jobs.append(Job(name, event, done.returncode == 0, done.stdout))
        return self.jobs[-1]
