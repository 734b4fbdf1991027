"""The shipped workflows, as files."""

import re
import shutil
import subprocess

import pytest
from ruamel.yaml import YAML

from gitnomic.store.shipped import DATA
from tests.support.games import CHECKOUT

WORKFLOWS = sorted(DATA.glob("*workflows/**/*.yml"))


@pytest.mark.parametrize("kind", ["github", "gitea"])
def test_this_repository_has_the_workflows_of_a_new_game(kind):
    here, shipped = (
        {file.name: file.read_bytes() for file in folder.iterdir()}
        for folder in (CHECKOUT / f".{kind}/workflows", DATA / "workflows" / kind)
    )
    assert shipped.items() <= here.items()


@pytest.mark.parametrize("file", WORKFLOWS, ids=lambda file: f"{file.parent.name}-{file.stem}")
def test_a_workflow_runs_no_expression_and_pins_the_uv_that_is_tested(file):
    workflow = YAML(typ="safe").load(file)
    assert workflow["permissions"] == {}
    steps = [step for job in workflow["jobs"].values() for step in job.get("steps", [])]
    assert not any("${{" in step.get("run", "") for step in steps)
    [tested] = re.findall(r"(?m)^uv==(.*)", (CHECKOUT / "requirements-dev.txt").read_text())
    versions = {step["with"]["version"] for step in steps if "setup-uv" in step.get("uses", "")}
    assert versions <= {tested}


@pytest.mark.parametrize("linter", [["actionlint"], ["zizmor", "--offline"]], ids=lambda x: x[0])
def test_the_workflows_are_clean(linter):
    if not shutil.which(linter[0]):
        pytest.skip(f"{linter[0]} is not on PATH")
    done = subprocess.run([*linter, *WORKFLOWS], cwd=CHECKOUT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_referee_pins_some_of_the_engines_own_libraries():
    few, every = (
        set((DATA / name).read_text().splitlines())
        for name in ("requirements-referee.txt", "requirements.txt")
    )
    assert few < every
