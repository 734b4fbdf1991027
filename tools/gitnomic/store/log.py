"""The log: JSON Lines in numbered segments, so that appending never touches much."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from gitnomic.model.effects import PollClosed
from gitnomic.model.fold import fold
from gitnomic.model.game import Game
from gitnomic.model.inputs import Input
from gitnomic.model.poll import Poll
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.record import Dice, Record, Refusal

FOLDER = "state/log"
SEGMENT_BYTES = 128 * 1024
RECOVERY = "`gitnomic restore` puts the game's files back as the engine last wrote them."

# A line of the log, with its file and its number there.
Line = tuple[bytes, str, int]


class _Bare(msgspec.Struct):
    seq: int
    input: Input
    dice: Dice | None = None
    refusal: Refusal | None = None


_DECODER, _BARE_DECODER = msgspec.json.Decoder(Record), msgspec.json.Decoder(_Bare)


def segment_path(number: int) -> str:
    return f"{FOLDER}/{number // 500:03}/{number:06}.jsonl"


def encode(record: Record) -> bytes:
    return msgspec.json.encode(record) + b"\n"


def decode(line: bytes) -> Record:
    return _DECODER.decode(line)


def decode_without_effects(line: bytes) -> Record:
    bare = _BARE_DECODER.decode(line)
    return Record(bare.seq, bare.input, (), bare.dice, bare.refusal)


def segments(root: Path) -> list[str]:
    found = (root / FOLDER).glob("[0-9]*/[0-9]*.jsonl")
    return sorted(path.relative_to(root).as_posix() for path in found)


def damaged(file: str, line: int, why: object) -> Invalid:
    return Invalid(Problem(f"the log is damaged: {why}", file, line, RECOVERY))


def _numbered(root: Path, file: str) -> Iterator[tuple[int, bytes]]:
    return enumerate((root / file).read_bytes().splitlines(), 1)


def _read(root: Path, file: str, holding: bytes = b"") -> Iterator[tuple[Record, int]]:
    for number, line in _numbered(root, file):
        if holding in line:
            yield _decoded(line, file, number), number


def _decoded(line: bytes, file: str, number: int) -> Record:
    try:
        return decode(line)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise damaged(file, number, error) from None


def lines(root: Path) -> Iterator[Line]:
    for file in segments(root):
        for number, line in _numbered(root, file):
            yield line, file, number


def entries(root: Path) -> Iterator[tuple[Record, str, int]]:
    """Every record in order, with its file and line."""
    return entries_in(lines(root), 1)


def entries_in(some: Iterable[Line], first: int) -> Iterator[tuple[Record, str, int]]:
    """The records on those lines, which must be numbered from `first`."""
    for expected, (line, file, number) in enumerate(some, first):
        record = _decoded(line, file, number)
        if record.seq != expected:
            raise damaged(file, number, f"record {expected} should be here, not {record.seq}")
        yield record, file, number


class Reader:
    """Gives the log's lines once, keeping a hash of the very bytes that it has given."""

    def __init__(self, root: Path) -> None:
        self._lines, self._hash = lines(root), hashlib.sha256()

    def __iter__(self) -> Iterator[Line]:
        for line, file, number in self._lines:
            self._hash.update(f"\n{file}:{number}:".encode())
            self._hash.update(line)
            yield line, file, number

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()


def history(root: Path) -> Iterator[tuple[Record, Game]]:
    """Every record with the game after it. No rule code runs."""
    game = Game()
    for record, file, line in entries(root):
        game = folded(game, record, file, line)
        yield record, game


def folded(game: Game, record: Record, file: str, line: int) -> Game:
    try:
        return fold(game, record)
    except (LookupError, ValueError, TypeError, AttributeError):
        raise damaged(file, line, f"record {record.seq} does not fit the game") from None


def since(root: Path, seq: int) -> list[Record]:
    """The records after number `seq`, reading no more of the log than holds them."""
    found: list[Record] = []
    for file in reversed(segments(root)):
        found[:0] = [record for record, _ in _read(root, file)]
        if found and found[0].seq <= seq + 1:
            break
    return [record for record in found if record.seq > seq]


def from_origin(root: Path, origin: str, since: int = 0) -> list[Record]:
    """The records of the message with that origin, which was sent at `since` or later."""
    text, found = b'"origin":' + msgspec.json.encode(origin)[:-1], list[Record]()
    for file in reversed(segments(root)):
        data = (root / file).read_bytes()
        if text in data:
            found[:0] = [record for record, _ in _read(root, file, text)]
        if since and decode(data.partition(b"\n")[0]).input.time < since:
            break
    return [r for r in found if r.input.time >= since and r.input.is_from(origin)]


def holding(root: Path, text: bytes) -> Iterator[Record]:
    """The records whose line holds `text`, without the cost of decoding the rest."""
    for file in segments(root):
        yield from (record for record, _ in _read(root, file, text))


def latest_holding(root: Path, *texts: bytes) -> Iterator[Record]:
    """Those whose line holds any of `texts`, newest first, so that a search can stop early."""
    for file in reversed(segments(root)):
        found = [
            _decoded(line, file, number)
            for number, line in _numbered(root, file)
            if any(text in line for text in texts)
        ]
        yield from reversed(found)


def closed_polls(root: Path, seq: int) -> list[Poll]:
    """The polls that had closed by record `seq`."""
    records = (r for r in holding(root, b'"kind":"poll-closed"') if r.seq <= seq)
    return [e.poll for record in records for e in record.effects if isinstance(e, PollClosed)]


def closing(root: Path) -> Iterator[Record]:
    """The records that close a proposal."""
    return holding(root, b'"kind":"closed"')
