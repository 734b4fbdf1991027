"""Turning what was done in chat into a message for the table, and questions for the bot."""

import re
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass, replace

from gitnomic.bots import lines as reading
from gitnomic.bots import origins, presses, sorting
from gitnomic.bots.scene import Scene
from gitnomic.chat.channel import Rejected
from gitnomic.chat.service import Attached, Heard
from gitnomic.engine import parser
from gitnomic.formats import proposing
from gitnomic.formats.commands import CommandLine, split_command
from gitnomic.formats.text import clean, decode
from gitnomic.model import limits
from gitnomic.model.identity import Identity
from gitnomic.model.problem import Invalid, closest
from gitnomic.model.values import composed
from gitnomic.play.messages import Message

STATUS = "/status"

_MOST_QUESTIONS = 3
# Discord turns a message that is too long into a file of this name.
_OVERFLOW = "message.txt"
_EDITED = "This message was edited before the bot read it. Please say it again, in a new one."
_REVISED = "The proposal has changed since that button was shown. Read it, and vote again."
_ONE_TEXT = "Give one proposal at a time: either one file, or the text after !propose."
_UNREAD = "Your file was not read. Only `!propose` takes one."
_FULL = (
    "That fills the form, so its end may have been cut off. "
    "Save it as a file, and attach that to a message that says !propose."
)


@dataclass(frozen=True)
class Understood:
    """Talk has only a sender. Questions are not logged, and `notes` are for the sender alone."""

    sender: Identity
    moves: Message | None = None
    questions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def form_for(heard: Heard) -> str:
    """The `/propose` whose text a tap leaves to be written in a form, if it does."""
    if heard.kind not in ("slash", "press"):
        return ""
    text = presses.read(heard.text).command if heard.kind == "press" else heard.text
    line = reading.lines_of(f"{reading.BOT} {text}")[0]
    options = proposing.read_options(split_command(line.text)[1])
    if not (options and reading.wants_a_block(line)):
        return ""
    words = ("/propose", str(options.revises or ""), "--with-needs" if options.with_needs else "")
    return " ".join(filter(None, words))


def understand(
    scene: Scene, heard: Heard, about: int | None = None, joining: Container[str] = ()
) -> Understood:
    """`about` is the proposal that it stood under. Those `joining` may have a seat by its turn."""
    service, seat = scene.service, scene.seat_of(heard.user)
    sender = Identity(seat.name if seat else heard.user, service.name, heard.user)
    actor = scene.table.identify(sender)
    is_known = actor.takes_part or heard.user in joining
    lines, doubt = _lines(scene, heard, is_known)
    asks_for_a_seat = any(parser.asks_for_a_seat(scene.game, line.text) for line in lines)
    if asks_for_a_seat and not seat:
        sender = Identity(_name(scene, heard.user), service.name, heard.user)
    if is_known or asks_for_a_seat:
        lines = [_with_file(scene, line, heard.files) for line in lines]
    found = sorting.sort(scene, lines)
    moves, questions, notes = found.moves, found.questions, found.notes
    if is_known or asks_for_a_seat:
        questions += [f"/{verb}" for verb in found.unknown]
        is_unread = heard.text and heard.files and not any(line.attachment for line in moves)
        notes += [_UNREAD] if is_unread and any(scene.free_text(m.text) for m in moves) else []
    else:
        # The table would not answer. Other bots in the channel have commands too.
        is_ours = any(closest(verb, scene.verbs, 0.85) for verb in found.unknown)
        questions += [STATUS] if is_ours or any(m.text.startswith("/") for m in moves) else []
        moves, notes = [], []
    origin, time = origins.of(service.name, heard), int(heard.time)
    message = Message(sender, tuple(moves), origin, time, about, overheard=True, doubt=doubt)
    asked, noted = (tuple(dict.fromkeys(each))[:_MOST_QUESTIONS] for each in (questions, notes))
    return Understood(sender, message if moves else None, asked, noted)


def _lines(scene: Scene, heard: Heard, is_known: bool) -> tuple[list[CommandLine], str]:
    """With the reason, if there is one, why they must not be played."""
    if heard.kind == "press":
        return _pressed(scene, presses.read(heard.text))
    if heard.kind == "form":
        is_full = len(heard.body.encode("utf-16-le", "replace")) // 2 >= scene.service.form_room
        return [CommandLine(heard.text, 1, heard.body)], _FULL if is_full else ""
    raw = heard.text
    if is_known and not raw and [file.name for file in heard.files] == [_OVERFLOW]:
        with suppress(Invalid, Rejected):
            raw = _text_of(scene, heard.files[0])
    text = scene.service.plain(raw.replace(reading.BOT, ""), lambda user: _mention(scene, user))
    lines = reading.lines_of(f"{reading.BOT} {text}" if heard.kind == "slash" else text)
    return lines, _EDITED if heard.is_edited else ""


def _pressed(scene: Scene, press: presses.Press) -> tuple[list[CommandLine], str]:
    if press.command:
        proposal = scene.game.proposals.get(press.number)
        is_stale = proposal and proposal.revision != press.revision
        return [CommandLine(press.command, 1)], _REVISED if is_stale else ""
    if poll := scene.game.polls.get(press.number):
        return [CommandLine(poll.command(*poll.options[press.place : press.place + 1]), 1)], ""
    return [CommandLine(f"/vote poll {press.number}", 1)], f"Poll {press.number} is closed."


def _name(scene: Scene, user: str) -> str:
    """What the channel calls them, as near as a seat's name can come to it."""
    try:
        shown = composed(clean(scene.service.name_of(user)))
    except Rejected:
        return user
    return "-".join(re.findall(r"\w[\w.-]*", re.sub("['’]", "", shown)))[:60] or user


def _mention(scene: Scene, user: str) -> str:
    """It names a seat only through that seat's identity, whatever anyone calls themselves."""
    if user == scene.service.me:
        return reading.BOT
    if seat := scene.seat_of(user):
        return f"@{seat.name}"
    name = _name(scene, user)
    return f"@{user}" if scene.game.seat(name) else f"@{name}"


def _with_file(scene: Scene, line: CommandLine, files: tuple[Attached, ...]) -> CommandLine:
    if not (files and reading.wants_a_block(replace(line, attachment=""))):
        return line
    if line.attachment and files[0].name == _OVERFLOW:
        return line
    if files[1:] or line.attachment:
        return replace(line, attachment="", withheld=_ONE_TEXT)
    try:
        text = _text_of(scene, files[0])
    except Invalid as invalid:
        problem = invalid.problems[0]
        return replace(line, withheld=f"The file cannot be read: {problem.message}. {problem.hint}")
    except Rejected as refusal:
        return replace(line, withheld=f"The file cannot be fetched: {refusal}.")
    if files[0].name == _OVERFLOW and text.lstrip().startswith("```"):
        return reading.lines_of(f"{line.text}\n{text}")[0]
    return replace(line, attachment=text)


def _text_of(scene: Scene, file: Attached) -> str:
    # UTF-16 takes twice the room.
    if file.size > 2 * limits.PROPOSAL_BYTES + 2:
        raise Rejected(f"a proposal may be at most {limits.size_text(limits.PROPOSAL_BYTES)}")
    return decode(scene.service.download(file), file.name)
