"""What each release stored: 0.1.0 in format 1, and 0.2.0 in format 2. Never record it again."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.fake_github.world import Comment, Issue, Review, User, git
from tests.support.hosted import Hosted

FORMAT_1, FORMAT_2 = (Path(__file__).parents[1] / "fixtures" / f"format-{n}" for n in (1, 2))
_KINDS = {kind.__name__: kind for kind in (Comment, Issue, Review)}


def local_game(name, folder, fixtures=FORMAT_1):
    git(folder.parent, "clone", "--quiet", fixtures / f"{name}.bundle", folder)
    return folder


def hosted_game(name, folder, fixtures=FORMAT_1):
    """The repository with its pull requests' heads and its marks, and the forge as it then was."""
    game = Hosted(folder)
    hub, users = game.hub, {}
    hub.create()
    git(hub.origin, "fetch", "--quiet", fixtures / f"{name}.bundle", "refs/*:refs/*")
    git(folder, "clone", "--quiet", hub.origin, game.root)

    def revived(fields):
        kind = fields.pop("class", None)
        if kind == "User":
            return users.setdefault(fields["id"], User(**fields))
        return _KINDS[kind](**fields) if kind else fields

    world = json.loads((fixtures / f"{name}.json").read_text(), object_hook=revived)
    hub.users = {user.login: user for user in world["users"]}
    hub.issues = {issue.number: issue for issue in world["issues"]}
    hub.comments = {comment.id: comment for comment in world["comments"]}
    hub.now, hub._last_id, hub._last_user = world["now"], world["last_id"], world["last_user"]
    return game


def run_engine(tools, root, *args, **environ):
    """Runs a command with the copy of the engine in `tools`."""
    return subprocess.run(
        [sys.executable, "-m", "gitnomic", *args],
        cwd=root,
        env={**os.environ, "PYTHONPATH": str(tools), **environ},
        capture_output=True,
        text=True,
    )
