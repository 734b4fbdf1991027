"""Checks the requests that the Discord stand-in got against Discord's published OpenAPI spec."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

TOOLS = Path(__file__).parents[3] / ".ci/tools"
SCRIPT = Path(__file__).with_suffix(".mjs")
ID_FIELDS = {"message_id", "channel_id", "guild_id", "recipient_id", "users", "roles"}


def schema_problems(chat):
    if not (node := shutil.which("node")):
        pytest.skip("node is not on PATH")
    for package in ("discord-api-spec", "zod"):
        if not (TOOLS / "node_modules" / package).exists():
            pytest.skip(f"npm's {package} is not installed")
    requests = [(method, path, _ids_as_text(body)) for method, path, body in list(chat.requests)]
    # A script given by --eval finds packages from the working directory, not from its own.
    command = [node, "--input-type=module", "--eval", SCRIPT.read_text()]
    done = subprocess.run(
        command, cwd=TOOLS, input=json.dumps(requests).encode(), capture_output=True, timeout=60
    )
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


def _ids_as_text(value, field="", parent=""):
    """discord.py sends some ids as numbers. The spec has only strings, but Discord takes both."""
    if isinstance(value, dict):
        return {key: _ids_as_text(each, key, field) for key, each in value.items()}
    if isinstance(value, list):
        return [_ids_as_text(each, field, parent) for each in value]
    is_id = field in ID_FIELDS or (parent, field) == ("attachments", "id")
    return str(value) if is_id and type(value) is int else value
