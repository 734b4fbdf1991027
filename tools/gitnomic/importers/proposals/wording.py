"""The English of one instruction ("Add a rule", "Rule 12 is repealed"), and the change it names."""

import re

from msgspec import Struct

from gitnomic.formats.parts import read_part

_NUMBER = r"(?:[a-z]{1,3}-)?\d+(?:[-.]\d+)*[a-z]?"
_RULE = (
    rf"(?:(?:rule |r)#?(?P<id>{_NUMBER})(?:/\d+)?(?:,? \([^()]*\)|,? \"[^\"]*\",?)?"
    r'|(?:the )?rule (?:(?:called|named|(?:en)?titled) )?(?P<name>"[^"]+"))'
)
_ANY_RULE = re.sub(r"\?P<\w+>", "?:", _RULE)
_PLACE = rf"(?:(?P<part>.+?) (?:of|in|from) )?{_RULE}"
_READS = (
    r"(?:,? (?:so (?:that )?it reads|to read|(?:which|that) (?:reads|says|states)|reading|with"
    r"|and|to be|to)(?: in (?:full|its entirety))?)?"
    r"(?:,? (?:as follows|the following(?: text)?|(?:the |this )?text))?"
)
_PASSAGE = (
    r"(?: (?:a|the following|this)(?: new)?(?: (?:sub)?section| paragraph| sentence| text)?s?)?"
)
_TITLED = (
    r"(?:,? (?:(?:called|named|(?:en)?titled|with (?:the )?title) |(?=\"))"
    r'(?P<{}>"[^"]+"|_.+_|[^",:]+?))?'
)
_FORMS = {
    kind: re.compile(form, re.I)
    for kind, form in {
        "Enact": r"(?:(?:add|create|enact)(?: an?| the following| th(?:is|ese)| two| three)?"
        r"(?: new)?|new)(?: (?P<set>immutable)| mutable| power[- =](?P<power>\d+(?:\.\d+)?))?"
        rf"(?: new)? rules?{_TITLED.format('title')}"
        rf'(?: (?:in|to) (?!read\b)(?:the )?"?(?P<book>[^":]+?)"?'
        rf"{_TITLED.format('late')})??{_READS}",
        "Add to": rf"(?:add|append){_PASSAGE} (?:to|at) (?:the end of )?{_PLACE}{_READS}",
        "Amend": r"(?:modify|amend|change|replace|rewrite|reword)"
        rf" (?:the text of )?{_PLACE}{_READS}",
        "Remove": rf"(?:remove|delete|strike) (?P<part>.+?) (?:of|in|from) {_RULE}",
        "Repeal": rf"(?:repeal|delete|remove) (?:{_RULE}|(?:rules |(?<=repeal ))"
        rf"(?P<ids>{_NUMBER}(?:(?:,|,? and) {_NUMBER})*))",
        "Transmute": rf"transmute {_RULE}"
        r"(?: (?:from \w+ )?(?:in)?to (?:an? )?(?:im)?mutable(?: rule)?)?",
    }.items()
}
_VERBS = "repeal|amend|transmute|modify|replace|remove|delete|retitle|renumber"
# Each turns another way of saying a thing into the plain order that _FORMS knows.
_REPHRASINGS = [
    (re.compile(pattern, re.I), plain)
    for pattern, plain in [
        (r"^(?:[-*•]|\(?(?:\d{1,2}|[a-z])[.)]) ", ""),
        (
            r"^(?:then|also|finally|next|first"
            r"|(?:I|we) (?:hereby )?(?:propose|move) (?:that(?: we)?|to|we)),? ",
            "",
        ),
        (
            rf"^((?:.{{1,60}} of )?{_ANY_RULE}) (?:is|shall be|be) (?:hereby )?"
            r"(?:(repeal|amend)ed|(transmute|replace|remove|delete|retitle|renumber)d)",
            r"\2\3 \1",
        ),
        (
            rf"^(?:amend|modify) ({_ANY_RULE}),? by (?:appending|adding)({_PASSAGE})"
            r"(?: (?:to|at) (?:the|its) end| to it)?$",
            r"add\2 to \1",
        ),
        (
            rf"^(?:amend|modify) ({_ANY_RULE}),? by (?:appending|adding)({_PASSAGE}) to (.+)",
            r"add\2 to \3 of \1",
        ),
        (
            rf"^(?:in|amend|modify) ({_ANY_RULE}),? (?:by )?(?:remov|delet|strik)(?:e|ing) (.+)",
            r"remove \2 from \1",
        ),
        (
            rf"^(?:in|amend|modify) ({_ANY_RULE}),? (?:by )?"
            r"(?:replac|chang)(?:e|ing) (.+?) (with|to read)\b",
            r"replace \2 of \1 \3",
        ),
    ]
]
_ORDER = re.compile(
    rf"({_VERBS}|add|append|award|change|create|destroy|enact|give|grant|insert|make|move"
    r"|rename|reset|set|strike|transfer|in (rule |r)\d\S*)\b",
    re.I,
)
_ALTERS = re.compile(rf"\b(?:{_VERBS}) {_ANY_RULE}", re.I)
_ABOUT = re.compile(
    r"(?:the )?(?:first |only )?(sentence|paragraph) (?:regarding|about|concerning|mentioning"
    r'|containing|(?:beginning|starting)(?: with)?) "?(.+?)"?',
    re.I,
)


class Instruction(Struct, frozen=True):
    kind: str
    # The rules that it changes, each with the part of it, as a change's heading names them.
    targets: tuple[str, ...] = ()
    # The rest describe a new rule.
    title: str = ""
    book: str = ""
    immutable: bool = False
    power: str = ""

    @property
    def takes_text(self) -> bool:
        return self.kind in {"Enact", "Add to", "Amend"}


def read_instruction(sentence: str) -> Instruction | None:
    """What the sentence asks for, or None if no change says exactly that."""
    if len(sentence) >= 400:
        return None
    plain = _rephrased(sentence)
    for kind, form in _FORMS.items():
        if found := form.fullmatch(plain):
            return _instruction(kind, found.groupdict(default=""))
    return None


def is_order(sentence: str) -> bool:
    """Whether the sentence tells someone to do something, where a rule would state something."""
    plain = _rephrased(sentence[:400])
    return bool(_ORDER.match(plain) or (plain[:3].lower() == "if " and _ALTERS.search(plain)))


def alters_a_rule(text: str) -> bool:
    return bool(_ALTERS.search(text))


def _rephrased(sentence: str) -> str:
    for pattern, plain in _REPHRASINGS:
        sentence = pattern.sub(plain, sentence)
    return sentence


def _instruction(kind: str, got: dict[str, str]) -> Instruction | None:
    if kind == "Enact":
        book = got["book"] if got["book"].casefold() not in {"rules", "ruleset", "game"} else ""
        title = (got["title"] or got["late"]).strip('"_.,')
        return Instruction(kind, (), title, book, bool(got["set"]), got["power"])
    if got.get("ids"):
        return Instruction(kind, tuple(re.findall(_NUMBER, got["ids"], re.I)))
    part = _part(got.get("part", ""))
    if part is None:
        return None
    return Instruction(kind, ((got["id"] or got["name"]) + (f", {part}" if part else ""),))


def _part(words: str) -> str | None:
    """`the first sentence of section E` as `section E, first sentence`."""
    if about := _ABOUT.fullmatch(words):
        return f'{about[1].lower()} containing "{about[2]}"'
    names = re.split(" of | in ", words)
    names = [re.sub(r"(?i)^(the|its) |sub(?=section)", "", name) for name in names]
    part = ", ".join(reversed(names)).replace("final", "last")
    return part if not words or read_part(part) else None
