"""A real `gitnomic host`, in a process of its own, and scripts that play on it."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx

from gitnomic.store import landing, log
from gitnomic.store.shipped import PACKAGE
from tests.support import hosted
from tests.support.games import git, gitnomic, rule

LINK = re.compile(r"\S+/enter/#\S+")

RULES = {path[6:-3]: text for path, text in hosted.RULES.items()} | {
    "4": rule(
        """
        def boil(player, seconds):
            set_timer("boiled", now() + seconds)

        def on_boiled():
            shared("eggs", 0).add(1)
            announce("The egg is done.")

        action("/boil <seconds:count>", boil, "Put an egg on.")
        """,
        "Anyone may boil an egg.",
        "title: Eggs",
    )
}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=60):
    """The first true value that it gives. The time only bounds a failure."""
    end = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < end, "it never came true"
        time.sleep(0.05)
    return found


class Script:
    """Someone with a token, or with none."""

    def __init__(self, host, token=""):
        self.host, self.token = host, token
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.client = httpx.Client(base_url=host.url, headers=headers, timeout=90, verify=False)

    def get(self, route, **options):
        return self.client.get(route, **options)

    def post(self, route, headers=None, **body):
        return self.client.post(route, json=body, headers=headers)

    def attempt(self, text, **more):
        return self.post("api/do", text=text, **more)

    def do(self, text, **more):
        response = self.attempt(text, **more)
        assert response.status_code == 200, response.text
        return response.json()

    def propose(self, text, **more):
        response = self.post("api/propose", text=text, **more)
        assert response.status_code == 200, response.text
        return response.json()

    def enter(self, link, name=""):
        """Signs in as a browser does, and keeps the cookie."""
        return self.post("sign-in", secret=link.partition("#")[2], name=name)

    @contextmanager
    def events(self):
        """Gives each event's id and data."""

        def read(lines):
            fields = {}
            for line in lines:
                name, _, value = line.partition(": ")
                fields[name] = value
                if not line and "data" in fields:
                    yield int(fields["id"]), json.loads(fields.pop("data"))

        with self.client.stream("GET", "api/events") as response:
            yield read(response.iter_lines())


class Host:
    """`public` is the address for --url, with `{port}` in it. It may open that many `files`."""

    def __init__(self, root, *options, public="", env=None, command=("host",), files=0):
        self.root, self.port, self.env = root, free_port(), env or {}
        self.url = f"http://127.0.0.1:{self.port}/"
        self.public = public.format(port=self.port) or self.url
        named = ("--url", self.public) if public else ()
        self.args = [*command, "--port", str(self.port), *named, *options]
        self.process, self._scripts = None, []
        self._limit = ["sh", "-c", f'ulimit -n {files} && exec "$@"', "sh"] if files else []

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()
        for script in self._scripts:
            script.client.close()
        assert error[0] or "Traceback" not in self.output, self.output

    def start(self):
        self.file = self.root.parent / f"host-{self.port}.txt"
        env = {**os.environ, "PYTHONPATH": str(PACKAGE.parent), **self.env}
        folder = self.root if self.root.exists() else self.root.parent
        with self.file.open("w") as file:
            self.process = subprocess.Popen(
                [*self._limit, sys.executable, "-m", "gitnomic", "-C", folder, *self.args],
                stdout=file,
                stderr=file,
                env=env,
                start_new_session=True,
            )
        eventually(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, 120)
        assert self.process.poll() is None, self.output
        *joining, self.referees_link = LINK.findall(self.output)
        self.joining_link = "".join(joining)
        return self

    @property
    def output(self):
        return self.file.read_text()

    def kill(self):
        """With any git that it is running, as a power cut would."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(60)

    def invite(self, name, *options):
        result = gitnomic("invite", name, *options, folder=self.root)
        assert result.exit_code == 0, result.output
        return result.stdout.strip()

    def script(self, name=""):
        """Signed in as that name, or with none not at all."""
        self._scripts.append(Script(self, self.invite(name, "--token") if name else ""))
        return self._scripts[-1]

    def guest(self, name):
        """Someone who has come by the link for joining, and picked that name."""
        script = self.script()
        assert script.enter(self.joining_link).status_code == 200
        script.do(f"/join as {name}")
        return script

    def read(self, what):
        return httpx.get(f"{self.url}api/{what}", verify=False, timeout=90).json()

    @property
    def records(self):
        return [record for record, _, _ in log.entries(self.root)]

    def acts(self):
        """What each `/act` in the log said."""
        texts = (getattr(r.input.move, "text", "") for r in self.records if not r.refusal)
        return [text.removeprefix("/act ") for text in texts if text.startswith("/act ")]

    def git(self, *args):
        """Waits for the server to finish its last commit, but mends nothing."""
        with landing.locked(self.root):
            return git(self.root, *args)

    def assert_sound(self):
        result = gitnomic("verify", "--strict", folder=self.root)
        assert result.exit_code == 0, result.output
        assert not self.git("status", "--porcelain", "--", "state", "rules", "proposals")
