"""Taking a player's words out of an event, so that it is refused and none of them is stored."""

from msgspec.structs import replace

from gitnomic.formats import credentials
from gitnomic.model.problem import Problem
from gitnomic.referee.events import Content, Event, Order, Remark, Sight
from gitnomic.referee.orders import verb_of

_DECLINED = "The forge would not store this, so none of it was kept."
_ADVICE = "If it holds a token or password, revoke that now. Then try again without it."
_BLANK = "(not shown)"


def _blanked(text: str) -> tuple[str, str]:
    """Only a stranger's /join gets an answer, so that much is kept."""
    return (f"/join {_BLANK}" if verb_of(text) == "join" else _BLANK), ""


def without_secrets(remark: Remark) -> Remark:
    """Any line may be a command under some rule, so each one that holds a secret is refused."""
    lines, withheld = list(remark.lines), {}
    for place, line in enumerate(remark.lines):
        if credentials.holds_secret(line):
            lines[place], withheld[place] = _blanked(line[0]), credentials.REFUSAL
    return replace(remark, lines=tuple(lines), withheld=withheld)


def has_words(event: Event) -> bool:
    return isinstance(event, Remark | Order) or (isinstance(event, Sight) and bool(event.content))


def declined(event: Event) -> Event:
    """The event, for which the forge declined a push, with no words of its author's."""
    reason = f"{_DECLINED} {_ADVICE}"
    match event:
        case Remark():
            blanks = {_blanked(text) for text, _ in event.lines}
            return replace(event, lines=(max(blanks),), withheld={0: reason}) if blanks else event
        case Order():
            return replace(event, text=_blanked(event.text)[0], attachment="", withheld=reason)
        case Sight(content=Content() as content):
            problems = (Problem(_DECLINED, hint=_ADVICE),)
            emptied = replace(content, draft=None, problems=problems, withheld=True)
            return replace(event, content=emptied)
    return event
