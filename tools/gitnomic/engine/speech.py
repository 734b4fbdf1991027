"""What rule code has the game say."""

from collections.abc import Sequence

from gitnomic.engine.run import Run
from gitnomic.formats.text import clean
from gitnomic.model import limits, values
from gitnomic.model.values import Json


def victory(winners: Sequence[str]) -> str:
    return f"{' and '.join(winners) or 'nobody'} {'win' if len(winners) > 1 else 'wins'}"


def message(run: Run, value: Json) -> str:
    text = clean(value if isinstance(value, str) else values.show(values.checked(value)))
    if len(text) > limits.MESSAGE_LENGTH:
        raise ValueError(f"a message may be at most {limits.MESSAGE_LENGTH:,} characters")
    run.sandbox.charge(len(text))
    return text
