"""The signatures that a game keeps, so that its dice can be checked with no network."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct

from gitnomic.beacon.rounds import due, genuine, seed
from gitnomic.model.config import BeaconConfig
from gitnomic.model.record import Record

FOLDER = "state/beacon/rounds"
_RECORDS_A_FILE = 2000


class Signed(Struct, frozen=True):
    """The round that rolled the batch whose first record has the number `first`."""

    first: int
    round: int
    signature: str


def _path(first: int) -> str:
    return f"{FOLDER}/{first // _RECORDS_A_FILE:05}.jsonl"


def _read(root: Path, first: int) -> bytes:
    file = root / _path(first)
    return file.read_bytes().replace(b"\r\n", b"\n") if file.is_file() else b""


def stored(root: Path, signed: Signed) -> dict[str, bytes | None]:
    """The file to commit in order to keep one more signature."""
    return {_path(signed.first): _read(root, signed.first) + msgspec.json.encode(signed) + b"\n"}


def batches(root: Path) -> list[Signed]:
    """Every batch that has been rolled, in order. `seed_problem` names a file that is damaged."""
    found: list[Signed] = []
    for file in sorted((root / FOLDER).glob("*.jsonl")):
        with suppress(msgspec.DecodeError):
            found += msgspec.json.Decoder(Signed).decode_lines(file.read_bytes())
    return sorted(dict.fromkeys(found), key=lambda signed: signed.first)


@lru_cache(maxsize=2)
def _signatures(data: bytes) -> dict[tuple[int, int], str]:
    found = msgspec.json.Decoder(Signed).decode_lines(data)
    return {(signed.first, signed.round): signed.signature for signed in found}


_genuine = lru_cache(maxsize=2)(genuine)


def seed_problem(root: Path, beacon: BeaconConfig, record: Record) -> str:
    """Why a record's dice are not the beacon's, as it claims; nothing if they are."""
    if record.dice is None or record.dice.seed.source != "beacon":
        return ""
    claimed = record.dice.seed
    number, first = claimed.round, record.seq - claimed.place
    try:
        signature = _signatures(_read(root, first)).get((first, number))
    except msgspec.DecodeError:
        return f"its round's signature cannot be read from {_path(first)}"
    if signature is None or claimed.place < 0:
        return f"{_path(first)} has no signature of round {number} for it"
    if not _genuine(beacon.key, number, signature):
        return f"the signature of round {number} in {_path(first)} is not the beacon's"
    if due(beacon, number) <= record.input.time:
        return f"round {number} was already known when the move was made"
    if claimed != seed(number, signature, claimed.place):
        return f"its dice do not come from round {number}"
    return ""
