"""Making a new game."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gitnomic.engine.books import NoSuchRule, find_rule
from gitnomic.engine.roster import NAME
from gitnomic.formats.rewrite import rewritten
from gitnomic.formats.rulefile import locate, parse_rule
from gitnomic.formats.settings import FILE, with_settings
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.proposal import Change
from gitnomic.model.rule import Rule
from gitnomic.model.values import composed
from gitnomic.play.reading import valid_rules
from gitnomic.store import shipped
from gitnomic.store.repo import MAIN, Repo
from gitnomic.store.store import Store


@dataclass(frozen=True)
class Founding:
    """`rules` is the text of each rule file by its path; `settings` are `RULE.NAME=VALUE`."""

    rules: Mapping[str, str]
    title: str
    referee: str = ""
    rehearsal: str | None = None
    settings: Sequence[str] = field(default_factory=tuple)


def engine_files() -> dict[str, bytes]:
    """What `upgrade` replaces: the game's copy of the engine, and its workflows."""
    workflows = shipped.DATA / "workflows"
    return {
        **shipped.files_in(shipped.PACKAGE, "tools/gitnomic/"),
        **shipped.files_in(shipped.DATA / "template" / "tools", "tools/"),
        **shipped.files_in(workflows / "github", ".github/workflows/"),
        **shipped.files_in(workflows / "gitea", ".gitea/workflows/"),
    }


def optional_workflows() -> dict[str, bytes]:
    """Those that a game has only on request."""
    return shipped.files_in(shipped.DATA / "optional-workflows", ".github/workflows/")


def rules_of_game(source: Path) -> list[Rule]:
    """The rules of another game, if `source` is its folder or its `rules/`."""
    root = source.resolve().parent if source.resolve().name == "rules" else source
    return valid_rules(root) if (root / FILE).is_file() else []


def is_vacant(folder: Path) -> bool:
    """Whether it is new, or holds nothing but git's own folder."""
    if not folder.exists():
        return True
    return folder.is_dir() and all(path.name == ".git" for path in folder.iterdir())


def found(root: Path, founding: Founding, time: int, with_engine: bool = True) -> None:
    """Makes and commits a game in `root`, which must be new or empty."""
    if founding.referee and not NAME.fullmatch(composed(founding.referee)):
        raise Invalid(
            Problem("the referee needs another name", hint="Use letters, digits, dots and dashes.")
        )
    if not is_vacant(root):
        hint = "Name a new or empty folder."
        raise Invalid(Problem(f"{root} already holds something", hint=hint))
    template = shipped.files_in(shipped.DATA / "template")
    files = {re.sub(r"^dot-", ".", path): data for path, data in template.items()}
    files |= engine_files() if with_engine else {}
    files |= {path: text.encode() for path, text in _rules(founding).items()}
    settings: dict[str, object] = {"title": founding.title, "referee": founding.referee}
    if founding.rehearsal is not None:
        settings |= {"dice.source": "rehearsal", "dice.seed": founding.rehearsal}
    files[FILE] = with_settings(files[FILE].decode(), settings).encode()
    root.mkdir(parents=True, exist_ok=True)
    repo = Repo(root)
    if not (root / ".git").exists():
        repo.run("init", "--quiet")
    if repo.resolve("HEAD") is None:
        repo.run("symbolic-ref", "HEAD", f"refs/heads/{MAIN}")
    Store(repo, Game(), {}).commit_files(files, "Set up the game", time)


def _rules(founding: Founding) -> dict[str, str]:
    texts = dict(founding.rules)
    if not founding.settings:
        return texts
    places = {path: place for path in texts if (place := locate(path))}
    rules = {path: parse_rule(texts[path], *place) for path, place in places.items()}
    for setting in founding.settings:
        target, equals, value = setting.partition("=")
        name, _, key = target.strip().rpartition(".")
        try:
            if not (equals and name):
                raise NoSuchRule("this is not RULE.NAME=VALUE", "For example: --set 12.days=3")
            rule = find_rule(rules, name)
            texts[rule.path] = rewritten(rule, Change("set", setting, name=key, value=value))
        except NoSuchRule as error:
            raise Invalid(Problem(f"--set {setting}: {error}", hint=error.args[1])) from None
        rules[rule.path] = parse_rule(texts[rule.path], rule.book, rule.id)
    return texts
