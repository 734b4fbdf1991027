"""The body of a mailed proposal as changes: each instruction with the text that it introduces."""

import re
from textwrap import indent

from msgspec import Struct, structs

from gitnomic.formats.markdown import blocks, fenced
from gitnomic.formats.plain.lines import SourceLine, ends_sentence, numbered
from gitnomic.formats.plain.prose import to_markdown
from gitnomic.formats.rulefile import without_placeholders
from gitnomic.formats.text import straight
from gitnomic.importers.proposals import orders
from gitnomic.importers.proposals.braces import Piece, pieces, without_comments
from gitnomic.importers.proposals.wording import Instruction, read_instruction

_TITLE = re.compile(r"\s*+_++([^_\n][^\n]{0,200}?)_++ *\n(?=\s*\S)")
_GOES_ON = re.compile(r"\s*(?:(?i:with|to|by)|and|or|but|at|as|from|in)\b")
# Text that is cut short, or that has a form's labels in it.
_NOT_WHOLE = re.compile(r"(?im)[\[(](?:\.\.\.|…)[\])]|^ *(?:\.\.\.|…)|\A\s*(?:title|name|power):")
_OF_WORDING = re.compile(
    r'(?im)"|->|\w/\w+/|^[-+] |^\w+ \d+ to \d|\b(?:paragraph|sentence|section|word|line)s?\b'
)
_OPENS = re.compile(r'(?i):\s*\Z|\bfollow(?:s|ing)\b|\A[^"]*+"[^"]*+\Z')


class Step(Struct, frozen=True):
    """A change under its heading, or with no heading a remark to the voters."""

    heading: str
    body: str
    line: int
    # Why a person should look at it.
    doubt: str = ""


def steps_in(lines: list[SourceLine], title: str, width: int, is_rule: bool) -> tuple[Step, ...]:
    """`is_rule` is for a proposal whose header says that its text is a new rule."""
    text = re.sub(r"(?i)^text: +", "", "\n".join(line.text for line in lines))
    said, comments = _parted(text, 0)
    around = []
    if len(said) == 1 and said[0].kind == "block":
        text, around = said[0].text, comments
        said, comments = _parted(text, said[0].line)
    words = _words(text)
    states = is_rule or (orders.is_statement(words) and ends_sentence(words))
    if said and states and not (orders.alters_a_rule(words) or any(map(_instruction, said))):
        doubt = "" if is_rule else "it gives no instruction, so its text is read as a new rule"
        steps = [Step(*_enacted(Instruction("Enact"), text, title, width), said[0].line, doubt)]
    else:
        said = [piece for piece in said if piece.text.strip() != f"__{title}__"]
        steps, around = _follow(said, title, width), around + comments
    steps[:0] = [Step("", _prose(comment.text, width), comment.line) for comment in around]
    return tuple(structs.replace(step, line=lines[step.line].number) for step in steps)


def _parted(text: str, line: int) -> tuple[list[Piece], list[Piece]]:
    found = pieces(text, line)
    return [p for p in found if p.kind != "comment"], [p for p in found if p.kind == "comment"]


def _follow(found: list[Piece], title: str, width: int) -> list[Step]:
    groups: list[list[Piece]] = []
    wants_text = False
    for piece in found:
        said, is_block = _instruction(piece), piece.kind == "block"
        is_text = wants_text and not orders.is_order(_words(piece.text))
        if groups and not said and (is_block or is_text or _GOES_ON.match(piece.text)):
            groups[-1].append(piece)
        else:
            groups.append([piece])
        wants_text = said.takes_text if said else is_text and not is_block
    steps = []
    for lead, *texts in groups:
        changes, words = _changes(lead, texts, title, width), _words(lead.text)
        opens = _OPENS.search(words) and not (texts and texts[-1].kind == "block")
        # A condition, or an opening whose end is not marked, may govern any other instruction.
        if not changes and (opens or re.search(orders.CONDITION, words)):
            return [_once(found, width)]
        steps += changes or [_once([lead, *texts], width)]
    return steps


def _changes(lead: Piece, texts: list[Piece], title: str, width: int) -> list[Step]:
    """Nothing, unless the instruction and each of its texts are understood whole."""
    said = _instruction(lead)
    if not said or bool(texts) != said.takes_text or not all(_fits(said, one) for one in texts):
        return []
    if said.kind == "Enact" and all(_TITLE.match(one.text) for one in texts[1:]):
        changes = [_enacted(said, one.text, title, width) for one in texts]
    else:
        body = _prose(texts[0].text, width) if texts else ""
        changes = [(f"{said.kind} {target}", body) for target in said.targets if not texts[1:]]
    remarks = [("", _prose(one, width)) for one in without_comments(lead.text)[1] if changes]
    return [
        Step(heading, body, lead.line, said.doubt if heading else "")
        for heading, body in remarks + changes
    ]


def _fits(said: Instruction, text: Piece) -> bool:
    """Whether this is a rule's whole text. Where its end is not marked, it must read as one."""
    words = _words(text.text)
    # After "Amend rule 7 as follows" may come how to amend it.
    if _NOT_WHOLE.search(text.text) or (said.doubt and _OF_WORDING.search(words)):
        return False
    if text.kind == "paragraph" or said.doubt:
        ordinary = not (orders.is_order(words) or orders.is_talk(words) or words[:1] in '"{[')
        return ends_sentence(words) and ordinary
    instructs = re.match(f"(?i){orders.VERBS}", words) and orders.alters_a_rule(words)
    return not instructs and (" " in words or ends_sentence(words))


def _enacted(said: Instruction, text: str, title: str, width: int) -> tuple[str, str]:
    own = _TITLE.match(text)
    name, body = (own[1].strip(), text[own.end() :]) if own else (said.title or title, text)
    # No word of a title may be read as part of the heading around it.
    name = re.sub(r"(?i)^(?:(?:im)?mutable .*|.*#$)", r'"\g<0>"', re.sub('["“”„‟]', "'", name))
    verb = "Enact immutable" if said.immutable else "Enact"
    book = f' in "{said.book}"' if said.book else ""
    front = f'```yaml\npower: "{said.power}"\n```\n\n' if said.power else ""
    return f"{verb} {name}{book}", front + _prose(body, width)


def _once(found: list[Piece], width: int) -> Step:
    texts = (indent(_prose(p.text, width), "> " if p.kind == "block" else "", bool) for p in found)
    why = "no change says exactly this" if found[-1].closed else "a bracket is never closed"
    return Step("Once", "\n\n".join(texts), found[0].line, f"{why}, so it is a prose Once")


def _instruction(piece: Piece) -> Instruction | None:
    sentence = straight(without_comments(piece.text)[0]).strip("*.:; ")
    return read_instruction(sentence) if piece.kind == "paragraph" else None


def _words(text: str) -> str:
    """A line for each piece but the comments, so that wrapping begins no sentence."""
    return straight("\n".join(without_comments(one.text)[0] for one in _parted(text, 0)[0]))


def _prose(text: str, width: int) -> str:
    """Markdown in which nothing is a change, code or a setting."""
    prose = to_markdown(numbered(text), width, plain=True)
    found = blocks(prose) if re.search(r"(?m)##|^ *[#=-]+ *$", prose) else []
    if not prose or "````" in text or any(one.level or one.text[:2] == "##" for one in found):
        prose = fenced(text.strip("\n"), "text")
    return without_placeholders(prose)
