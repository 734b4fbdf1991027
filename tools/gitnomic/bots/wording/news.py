"""What is said of a move: to the channel, and to whoever made it."""

from collections.abc import Iterable, Iterator

import msgspec

from gitnomic.bots import presses
from gitnomic.bots.presses import Press
from gitnomic.bots.scene import Scene
from gitnomic.bots.wording import words
from gitnomic.chat.letters import Button, Letter, Part, Span, line, strong
from gitnomic.formats import proposing
from gitnomic.formats.commands import verb_of
from gitnomic.model.effects import Said
from gitnomic.model.inputs import Command
from gitnomic.model.problem import Problem
from gitnomic.model.record import Record
from gitnomic.play.answers import Result, records_of
from gitnomic.play.showing import duties_of
from gitnomic.views import controls
from gitnomic.views.duties import Duty
from gitnomic.views.narration import rolled

# Discord pings no more than 100 with one message.
_CALLS_A_LINE = 40


def for_the_channel(scene: Scene, record: Record, is_typed_here: bool) -> Letter:
    """What was typed in the channel is answered there. A new proposal has its own message."""
    spoken = [effect for effect in record.effects if isinstance(effect, Said)]
    called = [name for said in spoken for name in said.to]
    parts: list[Part] = []
    own = scene.free_text(move.text) if isinstance(move := record.input.move, Command) else ""
    for said in spoken:
        if said.headline and said.headline.event == "made":
            proposal = scene.game.proposals.get(said.headline.proposal)
            voters = proposal.yet_to_vote if proposal else []
            if uncalled := [name for name in voters if name not in called]:
                parts.append(line(f"Please vote on proposal {said.headline.proposal}."))
                called += uncalled
        elif is_typed_here or said.tone != "reply":
            parts += words.said(said, own)
    if record.dice and parts:
        parts.append(line(rolled(record.dice)))
    if record.faults:
        parts.append(line("Rule code failed, and what it did was undone."))
        parts += words.problems(fault.problem for fault in record.faults)
    if is_typed_here and not (spoken or record.refusal):
        parts.append(line(f"Done, {record.input.actor}."))
    called = list(dict.fromkeys(called)) if parts else []
    users = list(dict.fromkeys(filter(None, map(scene.user_of, called))))
    for start in range(0, len(users), _CALLS_A_LINE):
        some = users[start : start + _CALLS_A_LINE]
        parts.append(line(*(piece for user in some for piece in (Span(user, "mention"), " "))))
    # Buttons that several share could not say whose they are.
    is_one = scene.is_live and len(called) == 1 and called[0] in scene.game.roster
    owed = duties_of(scene.engine, scene.game, called[0]) if is_one else []
    return Letter(tuple(parts), ways(scene, (d for d in owed if d.kind in ("rule", "admit"))))


def ways(scene: Scene, duties: Iterable[Duty]) -> tuple[Button, ...]:
    """A button for each way to do them that needs no more words."""

    def is_whole(command: str) -> bool:
        found = controls.completing(scene.forms, scene.game, command)
        return verb_of(command) == proposing.VERB or any(control.is_whole for control in found)

    commands = (c for duty in duties for c in duty.commands if scene.is_live and is_whole(c))
    return presses.buttons([(c[1:2].upper() + c[2:], Press(c)) for c in commands])


def refusal(record: Record) -> Iterator[Part]:
    assert record.refusal
    return words.refusal(getattr(record.input.move, "text", "/propose"), record.refusal)


def for_a_tap(result: Result, origin: str) -> list[Part]:
    """No one else sees a tap, so its answer is not in the channel."""
    parts: list[Part] = []
    for record in (r for r in records_of(result) if r.input.is_from(origin)):
        replies = (e for e in record.effects if isinstance(e, Said) and e.tone == "reply")
        parts += refusal(record) if record.refusal else [p for e in replies for p in words.said(e)]
    return parts or ([line("Done.")] if result.ok else [])


def warnings(found: Iterable[object]) -> list[Part]:
    """How the text of a proposal was read, which the log does not keep."""
    problems = msgspec.convert(list(found), list[Problem])
    return (
        [line(strong("How your proposal was read")), *words.problems(problems)] if problems else []
    )
