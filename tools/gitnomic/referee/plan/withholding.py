"""Taking a player's words out of an event, so that it is refused and none of them is stored."""

from msgspec.structs import replace

from gitnomic.model.problem import Problem
from gitnomic.play.messages import blanked
from gitnomic.referee.events import CommandSeen, CommentSeen, Content, Event, PullSeen, RequestSent

_DECLINED = "The forge would not store this, so none of it was kept."
_ADVICE = "If it holds a token or password, revoke that now. Then try again without it."


def has_words(event: Event) -> bool:
    return isinstance(event, CommentSeen | CommandSeen | RequestSent) or (
        isinstance(event, PullSeen) and bool(event.content)
    )


def declined(event: Event) -> Event:
    """The event, for which the forge declined a push, with no words of its author's."""
    reason = f"{_DECLINED} {_ADVICE}"
    match event:
        case CommentSeen():
            blanks = {(blanked(text), "") for text, _ in event.lines}
            return replace(event, lines=(max(blanks),), withheld={0: reason}) if blanks else event
        case CommandSeen() | RequestSent():
            return replace(event, text=blanked(event.text), attachment="", withheld=reason)
        case PullSeen(content=Content() as content):
            problems = (Problem(_DECLINED, hint=_ADVICE),)
            emptied = replace(content, draft=None, problems=problems, withheld=True)
            return replace(event, content=emptied)
    return event
