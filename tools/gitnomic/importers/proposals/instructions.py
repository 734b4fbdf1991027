"""The body of a mailed proposal as changes: each instruction with the text that it introduces."""

import re
from collections.abc import Sequence
from itertools import islice

from msgspec import Struct

from gitnomic.formats.plain.lines import SourceLine, numbered, trimmed
from gitnomic.formats.plain.prose import to_markdown
from gitnomic.formats.text import straight
from gitnomic.importers.proposals.braces import Piece, pieces, without_comments
from gitnomic.importers.proposals.wording import (
    Instruction,
    alters_a_rule,
    is_order,
    read_instruction,
)

_TITLE = re.compile(r"\s*(_+)([^_\n][^\n]{0,200}?)_+[ \t]*(?:\n|$)")
_QUOTED = re.compile(r'\s*["“]([^"“”]+)["”]\.?\s*')
_NEXT_INSTRUCTION = re.compile(
    r"(?<=[a-z\d)\"]\.)(?<!\n\d\.)\s+(?=[A-Z])|\n(?= *(?:[-*•]|\d\d?[.)]) )"
)


class Step(Struct, frozen=True):
    """A change under its heading, or with no heading a remark to the voters."""

    heading: str
    body: str
    line: int
    # Why a person should look at it.
    doubt: str = ""


def steps_in(
    lines: Sequence[SourceLine], title: str, width: int, is_rule: bool
) -> tuple[Step, ...]:
    """`is_rule` is for a proposal whose header says that its text is a new rule."""
    lines = trimmed(lines)
    if not lines:
        return ()
    text, first = "\n".join(line.text for line in lines), lines[0].number
    found = pieces(text, first)
    steps = _unclosed(found)
    said = [piece for piece in found if piece.kind != "comment"]
    if len(said) == 1 and said[0].kind == "block":
        steps += [_remark(piece, width) for piece in found if piece.kind == "comment"]
        text, first = said[0].text, said[0].line
        found = pieces(text, first - text.count("\n", 0, len(text) - len(text.lstrip())))
        steps += _unclosed(found)
    found = [part for piece in found for part in _one_instruction_each(piece)]
    found = [part for piece in found for part in _apart_from_its_text(piece)]
    sentences = [_sentence(piece.text) for piece in found if piece.kind == "paragraph"]
    instructs = not is_rule and any(map(is_order, sentences[:2]))
    if sentences and not instructs and not any(map(read_instruction, sentences)):
        own_title, body = _titled(text)
        doubt = "it is read as a new rule, but speaks of changing another"
        doubt *= not is_rule and any(map(alters_a_rule, sentences))
        return (*steps, Step(f"Enact {own_title or title}", _prose(body, width), first, doubt))
    if found and found[0].kind == "paragraph" and _TITLE.fullmatch(found[0].text):
        found.pop(0)
    return (*steps, *_follow(found, title, width))


def _unclosed(found: list[Piece]) -> list[Step]:
    doubt = "a brace is never closed, so check where this text should end"
    return [Step("", "", piece.line, doubt) for piece in found if not piece.closed]


def _one_instruction_each(piece: Piece) -> list[Piece]:
    """Instructions are often written one under another, with no blank line between."""
    texts = _NEXT_INSTRUCTION.split(piece.text) if piece.kind == "paragraph" else []
    # "1." is the number of the instruction after it.
    if texts and re.fullmatch(r"\s*\d\d?\.", texts[0]):
        texts[:2] = [" ".join(texts[:2])]
    sentences = [_sentence(text) for text in texts]
    read = [read_instruction(sentence) for sentence in sentences]
    if len(texts) < 2 or any(one and one.takes_text for one in read[:-1]):
        return [piece]
    if not (any(read) and all(map(is_order, sentences))):
        return [piece]
    return [Piece("paragraph", text, piece.line) for text in texts]


def _apart_from_its_text(piece: Piece) -> list[Piece]:
    """`Amend rule 7 to read: TEXT`, with no braces and no blank line."""
    if piece.kind != "paragraph" or read_instruction(_sentence(piece.text)):
        return [piece]
    for cut in islice(re.finditer(r':\s+|(?<=read)\s+(?=["“])', piece.text[:400]), 5):
        said, text = piece.text[: cut.start()], piece.text[cut.end() :]
        instruction = read_instruction(_sentence(said))
        if instruction and instruction.takes_text and said.count("[[") == said.count("]]"):
            margin = cut[0].rpartition("\n")[2] if "\n" in cut[0] else ""
            return [Piece("paragraph", said, piece.line), Piece("text", margin + text, piece.line)]
    return [piece]


def _follow(found: list[Piece], title: str, width: int) -> list[Step]:
    steps: list[Step] = []
    while found:
        piece = found.pop(0)
        if piece.kind == "comment" or re.fullmatch(r"\s*\[[^\[\]]+\]\s*", piece.text):
            steps.append(_remark(piece, width))
            continue
        if piece.kind == "block":
            # Text in braces that nothing introduces is a rule if it is titled like one.
            name, body = _titled(piece.text)
            steps.append(Step(f"Enact {name}" if name else "Once", _prose(body, width), piece.line))
            continue
        instruction = read_instruction(_sentence(piece.text))
        texts = []
        if not instruction or instruction.takes_text:
            texts = _take_blocks(found, steps, width)
            if not texts and (instruction or piece.text.rstrip().endswith(":")):
                texts = _take_paragraphs(found, piece)
        changes = _changes(instruction, texts, title, width) if instruction else []
        if changes:
            steps += [Step("", remark, piece.line) for remark in without_comments(piece.text)[1]]
            steps += [Step(heading, body, piece.line) for heading, body in changes]
        else:
            quoted = ["> " + _prose(text, width).replace("\n", "\n> ") for text in texts]
            steps.append(
                Step("Once", "\n\n".join([_prose(piece.text, width), *quoted]), piece.line)
            )
    return steps


def _take_blocks(found: list[Piece], steps: list[Step], width: int) -> list[str]:
    texts = []
    while found and found[0].kind in {"block", "comment"}:
        piece = found.pop(0)
        if piece.kind == "block":
            texts.append(piece.text)
        else:
            steps.append(_remark(piece, width))
    return texts


def _take_paragraphs(found: list[Piece], instruction: Piece) -> list[str]:
    """Text without braces: what is indented under the instruction, or all up to the next one."""
    margin = _indent(instruction)
    inset = bool(found) and _indent(found[0]) > margin + 1
    texts: list[str] = []
    while found and found[0].kind != "block":
        ends = _indent(found[0]) <= margin + 1 if inset else is_order(_sentence(found[0].text))
        if ends and found[0].kind != "text":
            break
        texts.append(found.pop(0).text)
    text = "\n\n".join(texts)
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[1]
    if all(line.lstrip().startswith(">") for line in text.split("\n") if line.strip()):
        text = re.sub(r"(?m)^ *> ?", "", text)
    return [text] if text.strip() else []


def _indent(piece: Piece) -> int:
    return SourceLine(0, piece.text.lstrip("\n")).indent


def _sentence(text: str) -> str:
    return straight(without_comments(text)[0]).rstrip(".: ")


def _changes(said: Instruction, texts: list[str], title: str, width: int) -> list[tuple[str, str]]:
    """Headings and bodies, or nothing if the instruction has the wrong number of texts."""
    if said.kind == "Enact":
        verb = "Enact immutable" if said.immutable else "Enact"
        book = f' in "{said.book}"' if said.book else ""
        front = f'```yaml\npower: "{said.power}"\n```\n\n' if said.power else ""
        return [
            (f"{verb} {own or said.title or title}{book}", front + _prose(body, width))
            for own, body in map(_titled, texts)
        ]
    if len(texts) != said.takes_text:
        return []
    return [(f"{said.kind} {target}", _prose("".join(texts), width)) for target in said.targets]


def _titled(text: str) -> tuple[str, str]:
    found = _TITLE.match(text)
    if found and text[found.end() :].strip():
        return found[2].strip(), text[found.end() :]
    return "", text


def _remark(piece: Piece, width: int) -> Step:
    return Step("", _prose(piece.text, width), piece.line)


def _prose(text: str, width: int) -> str:
    return to_markdown(numbered(text), width, plain=True)
