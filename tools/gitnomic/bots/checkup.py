"""Whether each bot has what it needs."""

from collections.abc import Iterator, Mapping
from contextlib import closing

from gitnomic.chat import connect
from gitnomic.forges.interface import Finding
from gitnomic.model.config import Config
from gitnomic.model.problem import Unavailable


def needs_server(config: Config) -> bool:
    return config.forge.live or not config.forge.repo


def examine(config: Config, environ: Mapping[str, str]) -> Iterator[Finding]:
    """It posts nothing."""
    if config.chat.play and not config.chat.played:
        fix = "Run `gitnomic connect slack` or `gitnomic connect discord`."
        yield Finding("Chat", False, "play is on, and no channel is named", fix)
    for name, channel in config.chat.played.items():
        variable = connect.BOT_TOKENS[name]
        if not (environ.get(variable) or needs_server(config)):
            detail = "the game is played there if the workflow has its token"
            yield Finding(name.title(), None, detail, f"Keep it in the secret {variable}.")
            continue
        try:
            with closing(connect.service(name, channel, environ)) as service:
                where = service.examine(needs_server(config))
        except Unavailable as failure:
            yield Finding(name.title(), False, str(failure), failure.hint)
        else:
            yield Finding(name.title(), True, f"the bot has all that it needs in {where}")
