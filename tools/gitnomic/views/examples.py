"""How the examples went, in words."""

from collections.abc import Sequence

from msgspec.structs import replace

from gitnomic.engine.outline import Played
from gitnomic.formats.text import plural
from gitnomic.model.problem import Problem


def name(played: Played) -> str:
    example = f'the example "{played.title}"' if played.title else "an example"
    rule = (
        f"rule {played.rule} ({played.rule_title})" if played.rule_title else f"rule {played.rule}"
    )
    return f"{example} of {rule}"


def problem(played: Played, today: bool = False) -> Problem:
    """Breaking another rule is a legal move, and so is changing what the library brings."""
    assert played.failure
    how = "fails" if played.own or today else "passes today, and would fail"
    message = f"{name(played)} {how}: {played.failure.message}"
    is_authors = played.own and not played.failure.file.startswith("library:")
    return replace(played.failure, message=message, warning=not is_authors)


def summary(found: Sequence[Played]) -> str:
    """Of the proposal's own; nothing if it has none."""
    own = [played for played in found if played.own]
    failed = sum(played.failure is not None for played in own)
    if len(own) < 2:
        return f"Its example {'fails' if failed else 'passes'}." if own else ""
    if failed:
        return (
            f"{failed} of its {plural(len(own), 'example')} {'fails' if failed == 1 else 'fail'}."
        )
    return f"Its {len(own)} examples pass."
