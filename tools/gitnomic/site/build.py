"""Building the site into a folder."""

import logging
from pathlib import Path

from mkdocs.commands.build import build as run_mkdocs
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException

from gitnomic.model.problem import Invalid, Problem
from gitnomic.site.plugin import MARKER, SETTINGS, Framing, Rulebook
from gitnomic.site.source import Progress, quietly
from gitnomic.store import shipped

_GAME_FOLDERS = ("rules", "proposals", "state", "tools", ".git")


class _Errors(logging.Handler):
    """MkDocs logs what is wrong with its settings, and raises only that something is."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


def build(root: Path, output: Path, progress: Progress = quietly) -> None:
    root, output = root.resolve(), output.resolve()
    _require_ours(root, output)
    run_with(Rulebook(root, progress), root, output)


def run_with(plugin: Framing, root: Path, output: Path) -> None:
    """Runs MkDocs on the game's settings, with that plugin in place of their hook."""
    settings = root / SETTINGS
    settings = settings if settings.is_file() else shipped.DATA / "template" / SETTINGS
    logger, errors = logging.getLogger("mkdocs"), _Errors()
    logger.addHandler(errors)
    try:
        # The engine that is running makes the pages, and not the game's own copy of it.
        unread = str(shipped.DATA / "template" / "state")
        config = load_config(str(settings), site_dir=str(output), docs_dir=unread, hooks=[])
        plugin.join(config)
        run_mkdocs(config)
    except MkDocsException as failure:
        hint = "Mend it, or remove it to get the usual site."
        messages = errors.messages or [str(failure)]
        raise Invalid(*(Problem(message, SETTINGS, 1, hint) for message in messages)) from None
    finally:
        logger.removeHandler(errors)


def _require_ours(root: Path, output: Path) -> None:
    hint = "Name a new or empty folder with -o."
    if any(output.is_relative_to(root / folder) for folder in _GAME_FOLDERS):
        raise Invalid(Problem(f"{output} is among the game's own files", hint=hint))
    if not output.exists():
        return
    if not output.is_dir():
        raise Invalid(Problem(f"{output} is a file, not a folder", hint=hint))
    # Building leaves .git alone, so an empty checkout of a branch for the site will do.
    empty = all(path.name == ".git" for path in output.iterdir())
    if root.is_relative_to(output) or not (empty or (output / MARKER).is_file()):
        raise Invalid(Problem(f"{output} holds files that are not a published site", hint=hint))
