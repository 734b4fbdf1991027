"""Giving up on a git or a forge that hangs, since a server must go on without them."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from gitnomic.forges.interface import Forge
from gitnomic.forges.rest import RestForge
from gitnomic.store.repo import GitFailed, failure

# A push that fails is followed by a fetch, and a read of the forge is tried three times.
GIT_SECONDS: float = 20
FORGE_SECONDS: float = 12
_HINT = "Nothing is lost. If there is much to send, run `git push` in the game's folder once."


def hurry(forge: Forge) -> None:
    if isinstance(forge, RestForge):
        forge.http.give_up_after(FORGE_SECONDS)


def run_git(root: Path, args: Sequence[str], env: Mapping[str, str]) -> bytes:
    """In a session of its own, so that it can be stopped with its helpers, and cannot prompt."""
    process = subprocess.Popen(
        ["git", "--no-optional-locks", *args],
        cwd=root,
        env={**os.environ, "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C", "LANGUAGE": "C", **env},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    try:
        output, errors = process.communicate(timeout=GIT_SECONDS)
    except subprocess.TimeoutExpired:
        raise GitFailed(f"origin gave git no answer in {GIT_SECONDS:g} seconds", _HINT) from None
    finally:
        if process.returncode is None:
            _stop(process)
    if process.returncode:
        raise failure(args, errors)
    return output


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Git is asked first, so that it removes its lock files."""
    with suppress(OSError):
        if sys.platform == "win32":
            process.terminate()
        else:
            os.killpg(process.pid, signal.SIGTERM)
    try:
        process.communicate(timeout=2)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
