"""Bringing a game to a channel: the greeting, and the settings that follow from it."""

from pathlib import Path

from gitnomic.bots.wording import words
from gitnomic.chat.letters import Letter, line, strong
from gitnomic.chat.service import Service, To
from gitnomic.formats import settings
from gitnomic.model.config import FORMAT, Config
from gitnomic.model.problem import Invalid, Problem
from gitnomic.play.founding import optional_workflows
from gitnomic.store.files import read_config, settings_with
from gitnomic.store.store import opened

CLOCK = ".github/workflows/chat.yml"

_HOW = (
    "Say `!join` to take a seat. `!status` shows what you can do, `!rules` gives the rules, "
    "and `!help` lists the commands.",
    "The bot keeps no talk. It does keep each move, in a log that may be public.",
)


def require_ready(root: Path) -> None:
    """Before anyone is asked for a token."""
    if read_config(root).format < FORMAT:
        message = "this game's own engine is too old for play in chat"
        raise Invalid(Problem(message, settings.FILE, 1, "First run `gitnomic upgrade`."))
    with opened(root) as store:
        store.require_saved({settings.FILE: None})


def needs_clock(config: Config) -> bool:
    """Nothing said in chat wakes a workflow. Gitea's has a clock of its own."""
    return bool(config.forge.repo) and config.forge.kind == "github" and not config.forge.live


def move_in(root: Path, service: Service, channel: str, time: int) -> None:
    """Whatever the channel held before the greeting is never played."""
    config, name = read_config(root), service.name
    opening = line(
        strong(config.title), " is played here: a game of Nomic, whose moves change its rules."
    )
    greeting = service.send(To(), Letter((opening, *(line(*words.spans(text)) for text in _HOW))))
    changes: dict[str, object] = {"chat.play": True, f"chat.{name}_channel": channel}
    # One who only renews the tokens must not lose the moves that wait.
    if config.chat.played.get(name) != channel:
        changes[f"chat.{name}_from"] = greeting
    # A channel that has only had news stays so, until its own bot is connected.
    others = [n for n in config.chat.named if n != name and n not in config.chat.played]
    if others or config.chat.news_only:
        changes["chat.news_only"] = others
    with opened(root) as store:
        files = settings_with(root, changes)
        if needs_clock(config) and not (root / CLOCK).exists():
            files[CLOCK] = optional_workflows()[CLOCK]
        if files:
            store.commit_files(files, f"Play on {name.title()}", time)
