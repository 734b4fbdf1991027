"""The top and the foot of the one message that a proposal or a poll has, and its buttons."""

from collections.abc import Iterator, Sequence

from gitnomic.bots import presses
from gitnomic.bots.presses import Press
from gitnomic.bots.scene import Scene
from gitnomic.bots.wording import words
from gitnomic.chat.letters import Button, Part, code, line, link, strong
from gitnomic.engine.choices import CHOICES
from gitnomic.engine.proposals import headline
from gitnomic.formats.text import abridged
from gitnomic.model import clock
from gitnomic.model.poll import Poll
from gitnomic.model.proposal import Proposal
from gitnomic.views import controls, narration, votes

_LONGEST = 150


def _named(names: Sequence[str]) -> str:
    shown = [name for place, name in enumerate(names) if len(", ".join(names[: place + 1])) <= 90]
    more = len(names) - len(shown)
    return ", ".join(shown) + (f" and {more} more" if more else "")


def heading(proposal: Proposal) -> Part:
    title = abridged(proposal.title, _LONGEST)
    return line(strong(f"Proposal {proposal.label}"), f" by {proposal.author}: ", title)


def of_proposal(scene: Scene, proposal: Proposal, with_tally: bool) -> Iterator[Part]:
    """A tally is shown only where it is kept up to date, or is asked for."""
    number, standing = proposal.number, proposal.standing
    if proposal.status != "open":
        yield line(strong(abridged(headline(proposal).text, _LONGEST)))
    if with_tally:
        found = votes.standing(scene.game, proposal)
        sides = [(choice.title(), found.who(choice)) for choice in CHOICES]
        sides.append(("Yet to vote", found.waiting if proposal.status == "open" else []))
        told = [f"{side}: {_named(names)}" for side, names in sides if names]
        told += [f"The rules count {narration.count(proposal)}"] if found.is_weighed else []
        yield line(" · ".join([*told, *narration.sways(proposal)]))
    if proposal.status == "open":
        end = f" by {clock.readable(standing.deadline)}" if standing.deadline else ""
        ways = (code(f"!vote {number} for"), " or ", code(f"!vote {number} against"))
        yield line("Press a button, or say " if scene.is_live else "Say ", *ways, f"{end}.")
    yield line(link(scene.page(f"proposals/{number}/")))


def ballots(scene: Scene, proposal: Proposal) -> tuple[Button, ...]:
    """With each choice of the rules' own that needs no more words."""
    if not (scene.is_live and proposal.status == "open"):
        return ()
    start = f"/vote {proposal.number}"
    own = (c for c in controls.completing(scene.forms, scene.game, start) if c.form.rule)
    whole = (c.pieces for c in own if all(blank.optional for blank in c.blanks))
    more = ["".join(p for p in pieces if isinstance(p, str)).strip() for pieces in whole]
    return presses.buttons(
        [
            (choice.capitalize(), Press(f"{start} {choice}", proposal.number, proposal.revision))
            for choice in (*CHOICES, *filter(None, more))
        ]
    )


def of_poll(scene: Scene, poll: Poll) -> Iterator[Part]:
    yield line(strong(f"Poll {poll.number}"), ": ", abridged(poll.question, 2 * _LONGEST))
    counts = [f"{abridged(label, 30)}: {count}" for label, count in poll.tally.items()]
    yield line(abridged(" · ".join(counts), 2 * _LONGEST))
    if poll.status == "open":
        yield line(f"Yet to answer: {_named(poll.yet_to_answer) or 'nobody'}")
        how = "A button gives one option. For another answer, say "
        yield line(how, code(words.typed(f"{poll.command()} …")), ".")
    else:
        result = f"Result: {', '.join(poll.winners)}." if poll.winners else "It has no winner."
        yield line(strong(abridged(f"Closed. {result}", _LONGEST)))
    yield line(link(scene.page(f"polls/{poll.number}/")))


def options(poll: Poll) -> tuple[Button, ...]:
    """None if there are too many, since showing only some would favour those."""
    if poll.status != "open" or len(poll.options) > presses.MOST:
        return ()
    every = enumerate(poll.options)
    return presses.buttons([(text, Press("", poll.number, place=place)) for place, text in every])
