"""What every command takes from its surroundings: the game's folder, the clock, common options."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Unavailable
from gitnomic.store.files import find_root, read_config
from gitnomic.store.store import read_game

F = TypeVar("F", bound=Callable[..., Any])


def folder() -> Path:
    """What `-C` names, or the current folder."""
    found: Path = click.get_current_context().find_root().obj
    return found


def root() -> Path:
    return find_root(folder())


def game() -> Game:
    """The game now, once its settings are known to be of a format that can be read."""
    read_config(root())
    return read_game(root())


def now() -> int:
    return int(time.time())


def beside(name: str) -> Path:
    """The folder to find a file in: the current one, or failing that the one that `-C` names."""
    return Path() if Path(name).exists() or not (folder() / name).exists() else folder()


def json_option(command: F) -> F:
    return click.option("--json", "as_json", is_flag=True, help="Print JSON alone.")(command)


def actor_option(command: F) -> F:
    option = click.option(
        "--as", "name", required=True, metavar="NAME", help="Who does it.", shell_complete=_names
    )
    return option(command)


def author_option(help_: str) -> Callable[[F], F]:
    return click.option(
        "--as", "name", default="", metavar="NAME", help=help_, shell_complete=_names
    )


def _names(ctx: click.Context, param: click.Parameter, start: str) -> list[str]:
    try:
        game = read_game(find_root(Path(ctx.find_root().params.get("folder") or ".")))
    except (Invalid, Unavailable, OSError):
        return []
    return [name for name in (*game.playing(idle=True), game.referee) if name.startswith(start)]


def complete_file(ctx: click.Context, param: click.Parameter, start: str) -> list[Any]:
    """Offers files, or the library's proposals once `library:` is begun."""
    from click.shell_completion import CompletionItem

    from gitnomic.store.shipped import LIBRARY

    if start.startswith("library:"):
        return [name for name in (f"library:{name}" for name in LIBRARY) if name.startswith(start)]
    return [CompletionItem(start, type="file")]
