"""Writing the transcript of a long game of the `open` starter."""

import random
from collections.abc import Iterator
from pathlib import Path

from gitnomic.store import shipped

RULES = 150
PLAYERS = 600
AT_ONCE = 60
BALLOTS = 10
# Two proposals a day, each open for a day, make 16,000 last twenty-two years.
SETTING = "3.days=1"
A_DAY = 2
REFEREE = "ref"
STARTER = "open"
_FIRST_FILLER = len(shipped.starter(STARTER)) + 1

_SYLLABLES = [a + b for a in "bdfgklmnprstv" for b in ("a", "e", "i", "o", "u", "an", "or")]
_CODE = """
```starlark
count = stat("count_{number}")

def note_{number}(player):
    count.add(player, 1)

action("/note{number}", note_{number}, "Count one.")
```
"""


class Scribe:
    """Invents words, with the skewed frequencies of real text so that search has its usual work."""

    def __init__(self) -> None:
        self.dice = random.Random(1)
        self._words = [
            "".join(self.dice.choices(_SYLLABLES, k=self.dice.randint(1, 3))) for _ in range(4000)
        ]

    def words(self, count: int) -> str:
        return " ".join(self._words[int(4000 ** self.dice.random()) - 1] for _ in range(count))

    def paragraph(self) -> str:
        text = " ".join(self.words(self.dice.randint(10, 20)).capitalize() + "." for _ in range(3))
        return f"{text} See Rule {self.dice.randint(1, RULES)}."


def rules() -> dict[str, str]:
    """What fills the starter up: rules of about 1,200 characters. One in five has code."""
    scribe, files = Scribe(), {}
    for number in range(_FIRST_FILLER, RULES + 1):
        prose = "\n\n".join(scribe.paragraph() for _ in range(4))
        code = _CODE.format(number=number) if number % 5 == 0 else ""
        front = f"title: {scribe.words(2).title()}\nsettings:\n  limit: 1"
        files[f"rules/{number}.md"] = (
            f"---\n{front}\n---\n{prose}\n\nAt most {{{{ limit }}}}.\n{code}"
        )
    return files


def player(index: int) -> str:
    return f"player{index:03}"


def active() -> list[str]:
    """Who is playing when the transcript ends."""
    return [player(index) for index in range(PLAYERS - AT_ONCE, PLAYERS)]


def proposal(scribe: Scribe) -> str:
    dice = scribe.dice
    number = dice.randint(_FIRST_FILLER, RULES)
    if dice.random() < 0.2:
        change = f"## Set {number} limit = {dice.randint(2, 999)}"
    else:
        change = f"## Amend {number}, paragraph {dice.randint(1, 4)}\n\n{scribe.paragraph()}"
    return f"# {scribe.words(4).capitalize()}\n\n{scribe.paragraph()}\n\n{change}\n"


def write(folder: Path, proposals: int) -> Path:
    """Writes the transcript of a whole game and its proposal files, and returns the transcript."""
    return _written(folder, _whole_game(folder, proposals))


def write_more(folder: Path, last: int, proposals: int) -> Path:
    """The same, for playing on after proposal `last`."""
    scribe, numbers = Scribe(), range(last + 1, last + proposals + 1)
    # With the history's seed, these would be its first proposals over again.
    scribe.dice.seed(3)
    lines = (line for n in numbers for line in _voted_on(folder, scribe, n, PLAYERS - AT_ONCE))
    return _written(folder, lines)


def _written(folder: Path, lines: Iterator[str]) -> Path:
    folder.mkdir(parents=True)
    path = folder / "transcript.txt"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def _whole_game(folder: Path, proposals: int) -> Iterator[str]:
    scribe, oldest = Scribe(), 0
    yield from (f"{player(index)}: /join" for index in range(AT_ONCE))
    yield f"{REFEREE}: /start"
    for number in range(1, proposals + 1):
        while oldest < (PLAYERS - AT_ONCE) * number // proposals:
            yield f"{player(oldest)}: /leave"
            yield f"{player(oldest + AT_ONCE)}: /join"
            oldest += 1
        yield from _voted_on(folder, scribe, number, oldest)
    if proposals % A_DAY:
        yield f"{REFEREE}: /wait 1d"


def _voted_on(folder: Path, scribe: Scribe, number: int, oldest: int) -> Iterator[str]:
    voters = [player(oldest + (number * BALLOTS + n) % AT_ONCE) for n in range(BALLOTS)]
    file = Path(f"{number // 500}/{number}.md")
    (folder / file).parent.mkdir(exist_ok=True)
    (folder / file).write_text(proposal(scribe), encoding="utf-8")
    yield f"{scribe.dice.choice(voters)}: /propose {file.as_posix()}"
    for voter in voters:
        yield f"{voter}: /vote {number} {scribe.dice.choice(['for', 'against'])}"
    if number % A_DAY == 0:
        yield f"{REFEREE}: /wait 1d"
