"""Telling the world after a push: publishing and chat. Neither can hold up the game."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from urllib.parse import quote

from gitnomic.chat.channel import Channel, Post, Rejected, Topic
from gitnomic.forges.interface import Forge
from gitnomic.model.config import Config
from gitnomic.model.game import Game
from gitnomic.model.identity import CHATS
from gitnomic.model.problem import Unavailable
from gitnomic.referee.clone import Clone
from gitnomic.referee.memory import Memory, News
from gitnomic.referee.perform import marks as marking
from gitnomic.referee.perform import publishing
from gitnomic.referee.perform.marks import reached
from gitnomic.referee.perform.publishing import Site
from gitnomic.store.repo import MAIN

_TOPIC, _STOPGAP = "topic", "stopgap"


def heard(marks: Mapping[str, list[int]], channels: Sequence[Channel], memory: Memory) -> int:
    """The last news that every chat has had, counting those that only other runs can reach."""
    names = {channel.name for channel in channels} | set(CHATS).intersection(marks)
    return min((reached(marks, name) for name in names), default=memory.told)


def rulebook_link(config: Config, forge: Forge, edition: int, branch: str = MAIN) -> str:
    """The address of the rules as that adoption left them."""
    if config.site_url:
        return f"{config.site_url.rstrip('/')}/versions/{edition}/"
    return _files_link(forge, edition, branch)


def _files_link(forge: Forge, edition: int, branch: str) -> str:
    return f"{forge.web_url}/tree/{quote(branch)}/rules#version-{edition}"


def _message(forge: Forge, news: News) -> Post:
    issue = f"{forge.web_url}/issues/{news.issue}" if news.issue else ""
    return Post(news.text, forge.pull_url(news.pull) if news.pull else issue, news.pings)


@contextmanager
def or_later(warn: Callable[[str], None]) -> Iterator[None]:
    """A chat that fails is only warned of, since its mark says where to go on from."""
    try:
        yield
    except Unavailable as failure:
        warn(f"{failure}; the next run catches up. {failure.hint}".strip())


class _Progress:
    """The marks that this run has moved, and what it must warn of."""

    def __init__(self) -> None:
        self.marks: dict[str, int] = {}
        self.warnings: list[str] = []

    def send(self, sending: Callable[[], None], mark: str, value: int) -> None:
        try:
            sending()
        except Rejected as rejected:
            self.warnings.append(f"{rejected} to one message, which is dropped")
        self.marks[mark] = value


def _topic(forge: Forge, branch: str, config: Config, game: Game, site: Site) -> tuple[str, str]:
    """The kind of mark for the topic, and its link. No link means that it stays as it is."""
    if game.phase == "lobby":
        return _TOPIC, ""
    if not config.site_url or site.edition == game.edition:
        return _TOPIC, rulebook_link(config, forge, game.edition, branch)
    # The page is not there. Unless it is on its way, the topic leads to the files until it is.
    return _STOPGAP, "" if site.coming else _files_link(forge, game.edition, branch)


def announce(
    forge: Forge,
    clone: Clone,
    channels: Sequence[Channel],
    config: Config,
    game: Game,
    memory: Memory,
    now: int = 0,
    republish: bool = False,
    bots: Sequence[Topic] = (),
) -> list[str]:
    """Returns a warning for each part that failed. It may change the memory's marks.

    `bots` tell the news themselves, and only their topic is kept here.
    """
    known, progress = marking.known(clone, memory), _Progress()
    for channel in channels:
        with or_later(progress.warnings.append):
            for place, news in sorted(memory.news.items()):
                if place > reached(known, channel.name):
                    progress.send(partial(channel.post, _message(forge, news)), channel.name, place)
    try:
        site = publishing.keep_up(forge, clone, config, game, known, now or game.time, republish)
        progress.marks |= site.marks
        progress.warnings += site.warnings
        kind, link = _topic(forge, clone.branch, config, game, site)
        for topic in (*channels, *bots) if link else ():
            mark, final = (f"{topic.name}-{name}" for name in (kind, _TOPIC))
            if [game.edition] not in (known.get(mark), known.get(final)):
                with or_later(progress.warnings.append):
                    progress.send(partial(topic.set_topic, link), mark, game.edition)
    finally:
        progress.warnings += marking.note(clone, memory, progress.marks)
    return list(dict.fromkeys(progress.warnings))
