"""A forge to host a game on, and what the game needs of it."""

from dataclasses import dataclass
from pathlib import Path

from gitnomic.forges.interface import (
    FAST_RELAY,
    REFEREE_WORKFLOW,
    Admin,
    Forge,
    Needs,
)
from gitnomic.model.config import ForgeConfig
from gitnomic.play.founding import optional_workflows
from gitnomic.store.files import read_config

RELAY_PATH = f".github/workflows/{FAST_RELAY}"


@dataclass(frozen=True)
class Host:
    where: ForgeConfig
    forge: Forge
    admin: Admin
    token: str


def workflow_of(host: Host) -> str:
    return f".{host.where.kind}/workflows/{REFEREE_WORKFLOW}"


def installed_relay(root: Path) -> bytes:
    file = root / RELAY_PATH
    return file.read_bytes().replace(b"\r\n", b"\n") if file.is_file() else b""


def needs_of(root: Path, token: str = "") -> Needs:
    asked_for = installed_relay(root) == optional_workflows()[RELAY_PATH]
    return Needs(read_config(root).forge.issue, asked_for, token)
