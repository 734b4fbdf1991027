"""Checks what the bot sent against the types that Slack publishes for its own client."""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

PACKAGES = Path(__file__).parents[3] / ".ci/tools/node_modules"
TYPES = {
    "chat.postMessage": "api.ChatPostMessageArguments",
    "chat.postEphemeral": "api.ChatPostEphemeralArguments",
    "chat.update": "api.ChatUpdateArguments",
    "views.open": "api.ViewsOpenArguments",
}
IMPORTS = 'import type * as api from "@slack/web-api"; import type * as kit from "@slack/types";'
OPTIONS = {"strict": True, "noEmit": True, "skipLibCheck": True, "types": [], "lib": ["es2022"]}


def literals(chat, manifest):
    for name, arguments in list(chat.requests):
        if name in TYPES:
            yield name, TYPES[name], json.dumps(arguments)
            # The methods' types let through anything with a `type`, for the sake of future blocks.
            for block in arguments.get("view", arguments).get("blocks") or ():
                yield name, "kit.KnownBlock", json.dumps(block)
    if manifest is not None:
        yield "manifest", 'api.AppsManifestCreateArguments["manifest"]', json.dumps(manifest)


def schema_problems(chat, manifest=None):
    if not shutil.which("node"):
        pytest.skip("node is not on PATH")
    for package in ("@slack/web-api", "@slack/types", "typescript"):
        if not (PACKAGES / package).exists():
            pytest.skip(f"npm's {package} is not installed")
    checked = list(dict.fromkeys(literals(chat, manifest)))
    lines = [f"const v{n}: {kind} = {value};" for n, (_, kind, value) in enumerate(checked)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "node_modules").symlink_to(PACKAGES)
        (folder / "sent.ts").write_text("\n".join([IMPORTS, *lines]), encoding="utf-8")
        settings = {"compilerOptions": OPTIONS, "files": ["sent.ts"]}
        (folder / "tsconfig.json").write_text(json.dumps(settings), encoding="utf-8")
        command = [PACKAGES / ".bin/tsc", "--pretty", "false"]
        done = subprocess.run(
            command, cwd=folder, capture_output=True, encoding="utf-8", timeout=120
        )
    problems = []
    for report in filter(None, re.split(r"\n(?! )", done.stdout)):
        found = re.match(r"sent\.ts\((\d+),\d+\): (.*)", report, re.DOTALL)
        if found and int(found[1]) > 1:
            name, _, value = checked[int(found[1]) - 2]
            problems.append(f"{name}: {found[2]} In {value[:300]}")
        else:
            problems.append(report)
    # A compiler that could not run must not pass for one that found nothing.
    assert problems or not done.returncode, done.stderr
    return problems
