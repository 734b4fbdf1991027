"""What a `/propose` comes to. The table plays it, and an audit works it out again."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from gitnomic.engine.index import Indexer
from gitnomic.formats import credentials, proposing
from gitnomic.formats.commands import split_command
from gitnomic.formats.proposalfile import digest_of
from gitnomic.formats.text import abridged, clean
from gitnomic.model.game import Game
from gitnomic.model.inputs import Propose, Refused
from gitnomic.model.problem import Invalid, Problem, errors
from gitnomic.model.proposal import Draft
from gitnomic.play import moves
from gitnomic.play.messages import refused
from gitnomic.play.pasted.past import Recall, Step
from gitnomic.play.runner import Engine
from gitnomic.sandbox.program import Overrun

NOT_VALID = "The proposal is not valid."
_MOST_PROBLEMS = 10
_NOTHING = Draft("", digest_of((), {}), ())


class Offer(NamedTuple):
    """`problems` are why it is refused, or else warnings that say how it was read."""

    move: Propose | Refused
    problems: tuple[Problem, ...] = ()


def offer(
    engine: Engine, game: Game, text: str, block: str, is_playing: bool, recall: Recall = tuple
) -> Offer:
    """It never reads a file, whatever the words say."""
    text, block = clean(text), clean(block)
    options = proposing.read_options(split_command(text)[1])
    if not (is_playing and game.phase == "playing"):
        # The engine says why not, and nothing is read for someone who cannot propose.
        return Offer(Propose(_NOTHING))
    if options is None or bool(options.library) == bool(block.strip()):
        return Offer(refused(text, f"/propose cannot be read. {proposing.USAGE}"))
    old = game.proposals.get(options.revises or 0)
    if old and old.pull:
        reason = (
            f"Proposal {old.number} is pull request {old.pull.number}. To revise it, push there."
        )
        return Offer(refused(text, reason))
    source = f"library:{options.library}" if options.library else block
    try:
        read = read_safely(engine, game, source, options.with_needs, recall)
        draft = moves.complete(read, engine, game) if read[0].changes else read[0]
    except Invalid as found:
        return invalid(text, found.problems)
    if errors(read[1]):
        return invalid(text, errors(read[1]))
    return Offer(Propose(draft, options.revises), tuple(read[1][:_MOST_PROBLEMS]))


def read_safely(
    engine: Engine, game: Game, source: str, with_needs: bool, recall: Recall = tuple
) -> moves.Read:
    """In the child, as a pull request is read, since some Markdown takes a parser very long."""
    draft, problems, is_asked = engine.ask(_read, game, source, with_needs, ())
    # The child has no log, and only a reading that asks for the past is worth the search of it.
    if draft and is_asked and (past := recall()):
        again = engine.ask(_read, game, source, with_needs, past)
        # The past only adds warnings, so the time that it takes must not refuse a proposal.
        problems = again[1] if again[0] else problems
    if draft is None:
        raise Invalid(*problems)
    return draft, problems


def _read(
    indexer: Indexer, game: Game, source: str, with_needs: bool, past: Sequence[Step]
) -> tuple[Draft | None, list[Problem], bool]:
    """The last value is whether the reading asked for the past."""
    is_asked = False

    def recall() -> Sequence[Step]:
        nonlocal is_asked
        is_asked = True
        return past

    try:
        with indexer.sandbox.working("read"):
            draft, problems = moves.draft_of_text(source, game, with_needs, recall)
        return draft, problems, is_asked
    except Invalid as found:
        return None, list(found.problems), False
    except Overrun:
        message = "this takes too long, or too much memory, to read"
        return None, [Problem(message, moves.TYPED, 1, "Split it into several proposals.")], False


def invalid(text: str, problems: Iterable[Problem]) -> Offer:
    """A refusal that is short enough to log, so that its message is not tried again."""
    found = tuple(problems)
    if credentials.holds_secret(found):
        return Offer(Refused("", credentials.REFUSAL))
    shown = (replace(p, message=abridged(p.message, 500)) for p in found[:_MOST_PROBLEMS])
    lines = [f"{problem}. {abridged(problem.hint, 300)}".strip() for problem in shown]
    more = [f"And {len(found) - len(lines)} more."] if found[_MOST_PROBLEMS:] else []
    return Offer(refused(text, "\n".join([NOT_VALID, *lines, *more])), found)
