"""The bots' tokens that `connect` was given. They are kept with the user's own settings."""

import os
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

import click
import msgspec

from gitnomic.model.config import ChatConfig
from gitnomic.model.problem import Invalid, Problem


def file_for(service: str, channel: str) -> Path:
    return Path(click.get_app_dir("gitnomic"), "chat", f"{service}-{quote(channel, safe='')}.json")


def keep(service: str, channel: str, tokens: Mapping[str, str]) -> Path:
    """`tokens` are by the names that they have in the environment."""
    file = file_for(service, channel)
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(file, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as opened:
        opened.write(msgspec.json.encode(tokens))
    return file


def with_kept(config: ChatConfig, environ: Mapping[str, str]) -> dict[str, str]:
    """The environment, with the kept tokens of this game's channels wherever it has none."""
    kept: dict[str, str] = {}
    for service, channel in config.played.items():
        file = file_for(service, channel)
        try:
            kept |= msgspec.json.decode(file.read_bytes(), type=dict[str, str])
        except FileNotFoundError:
            pass
        except ValueError:
            hint = f"Delete it, and run `gitnomic connect {service}`."
            raise Invalid(Problem("this file is damaged", str(file), 1, hint)) from None
    return kept | {name: value for name, value in environ.items() if value.strip()}
