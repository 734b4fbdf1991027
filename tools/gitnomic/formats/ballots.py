"""A vote as people write it: `3 4 against because it is silly`."""

import re
from dataclasses import dataclass

from gitnomic.formats.text import one_line
from gitnomic.model import limits
from gitnomic.model.proposal import Choice

CHOICE_WORDS: dict[str, Choice] = {
    **dict.fromkeys(("for", "yes", "aye", "+1"), "for"),
    **dict.fromkeys(("against", "no", "nay", "-1"), "against"),
    **dict.fromkeys(("abstain", "present"), "abstain"),
}
# What a rule cannot call a choice of its own.
TAKEN_WORDS = frozenset(
    {*CHOICE_WORDS, "all", "and", "because", "on", "poll", "proposal", "proposals"}
)
USAGE = "Write /vote N for, against or abstain. A reason may follow, after `because`."

# A phone turns a hyphen into a dash, and a word processor turns it into a minus sign.
_DASHES = str.maketrans("–—−", "---")
_NUMBER = r"#?([0-9]{1,15})"
_LEAD = re.compile(r"(?:on +)?(?:proposals? +(?=[#0-9]))?", re.IGNORECASE)
_ALL = re.compile(r"all(?:[,:]? +|$)", re.IGNORECASE)
_SPAN = re.compile(
    rf"{_NUMBER}(?:(?:-| - ){_NUMBER})?(?:, *|:? +|$)(?:and +(?=[#0-9]))?", re.IGNORECASE
)
_NAME = re.compile(r"[a-z][\w-]*", re.IGNORECASE)
_BECAUSE = re.compile(r"(?:[,.:;]| -+)? because\b[:,]?", re.IGNORECASE)


@dataclass(frozen=True)
class Spoken:
    """`numbers` were named one by one, and `spans` cover whichever proposals are open in them.

    `words` is the choice with its arguments, or nothing where a vote is taken back. `choice` is
    None unless it is one of the kernel's.
    """

    numbers: tuple[int, ...]
    spans: tuple[range, ...]
    words: str
    choice: Choice | None
    reason: str = ""

    @property
    def names_none(self) -> bool:
        return not (self.numbers or self.spans)

    @property
    def is_several(self) -> bool:
        return bool(self.spans) or len(self.numbers) > 1

    @property
    def name(self) -> str:
        """The name of the choice."""
        return self.words.partition(" ")[0].rstrip(".!").casefold()

    @property
    def supports(self) -> bool:
        """Whether it could ever count for a proposal, or towards its quorum without opposing it."""
        return bool(self.words) and self.choice != "against"

    def command(self, number: int) -> str:
        """The one way to write it for that proposal alone."""
        if not self.words:
            return f"/unvote {number}"
        because = f" because {self.reason}" if self.reason else ""
        return f"/vote {number} {self.choice or self.words}{because}"

    def among(self, open_now: list[int]) -> list[int]:
        spanned = (n for n in open_now if any(n in span for span in self.spans))
        return sorted({*self.numbers, *spanned})


def read_ballot(text: str) -> Spoken:
    """Reads what follows `/vote`. Raises ValueError, with a sentence, if it is no sure vote."""
    text = one_line(text)
    said, reason = [*_BECAUSE.split(text, 1), ""][:2]
    if len(reason.strip()) > limits.REASON_LENGTH:
        raise ValueError(f"A reason may be at most {limits.REASON_LENGTH:,} characters.")
    numbers, spans, at = _proposals(said.translate(_DASHES))
    words = said[at:].strip()
    first, _, rest = words.translate(_DASHES).rstrip(".!").partition(" ")
    if not first:
        raise ValueError("That does not say how you vote.")
    if rest and first.casefold().rstrip(",.:;") in CHOICE_WORDS:
        if _SPAN.match(rest) and not (numbers or spans):
            raise ValueError("The proposal's number comes before the choice.")
        raise ValueError(f"`{rest[:60]}` leaves the vote in doubt.")
    if first.casefold() not in CHOICE_WORDS and not _NAME.fullmatch(first):
        what = "a proposal's number" if first.lstrip("#")[:1].isdigit() else "a vote"
        raise ValueError(f"`{first[:60]}` is not {what}.")
    return Spoken(numbers, spans, words, CHOICE_WORDS.get(first.casefold()), reason.strip())


def _proposals(text: str) -> tuple[tuple[int, ...], tuple[range, ...], int]:
    """The numbers and spans that `text` opens with, and where they end."""
    lead = _LEAD.match(text)
    at = lead.end() if lead else 0
    if every := _ALL.match(text, at):
        return (), (range(10**15),), every.end()
    numbers, spans = [], []
    while found := _SPAN.match(text, at):
        at = found.end()
        if found[2] is None:
            numbers.append(int(found[1]))
        elif int(found[2]) < int(found[1]):
            raise ValueError(f"{found[1]}-{found[2]} runs backwards.")
        else:
            spans.append(range(int(found[1]), int(found[2]) + 1))
    return tuple(numbers), tuple(spans), at
