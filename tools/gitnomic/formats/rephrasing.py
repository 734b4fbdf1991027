"""What a heading that begins like a change was most likely meant to say."""

import re
from collections.abc import Iterator

_AMEND = (
    r"(?:amend(?:s|ing|ments?)?|modif(?:y|ies|ying)|chang(?:es?|ing)|edit|update|reword|replace)"
)
_REPEAL = (
    r"(?:repeal(?:s|ing)?|remov(?:es?|al|ing)|delet(?:es?|ion|ing)|abolish|strike|revoke|drop)"
)
_ADD = r"(?:add(?:s|ing|ition)?|append)"
_SET = r"(?:set(?:s|ting)?)"
_OF = r":?(?: (?:of|to))?"
# An id has a digit, which tells it from a word of the sentence.
_RULE = r"""(?:rule )?(?P<rule>"[^"]+"|[^\s,"=]*\d[^\s,:"=]*)"""
_TITLED = r"the (?P<title>[^\"]+?) rule"
_PART = r",? (?P<part>(?:the )?(?:first|last|second|third|section|paragraph|sentence|code)\b.*)"
_VALUE = r",? (?P<name>\w+) ?(?:=|to |:) ?(?P<value>.+)"
_WAYS = (
    (rf"{_REPEAL}{_OF} {_RULE}{_PART}", "Remove {rule}, {part}"),
    (rf"{_REPEAL}{_OF} (?P<part>.+?) (?:of|from|in) {_RULE}", "Remove {rule}, {part}"),
    (rf"{_REPEAL}{_OF} {_RULE}", "Repeal {rule}"),
    (rf"{_REPEAL}{_OF} {_TITLED}", 'Repeal "{title}"'),
    (rf"{_SET}{_OF} {_RULE}{_VALUE}", "Set {rule} {name} = {value}"),
    (rf"{_AMEND}{_OF} {_RULE},? (?P<name>\w+) ?= ?(?P<value>.+)", "Set {rule} {name} = {value}"),
    (
        rf"(?:{_SET}|{_AMEND}) (?:the )?(?P<name>\w+) (?:of|in) {_RULE} ?(?:=|to ) ?(?P<value>.+)",
        "Set {rule} {name} = {value}",
    ),
    (
        rf"{_SET} (?:the )?(?P<name>\w+) ?(?:=|to ) ?(?P<value>\S*\d\S*)",
        "Set RULE {name} = {value}",
    ),
    (rf"{_AMEND}{_OF} {_RULE}{_PART}", "Amend {rule}, {part}"),
    (rf"{_AMEND}{_OF} (?P<part>.+?) (?:of|in) {_RULE}", "Amend {rule}, {part}"),
    (
        rf"{_AMEND}{_OF} {_RULE}(?:[,:]? (?:to (?:say|read)|as follows|so that|by)\b.*)?",
        "Amend {rule}",
    ),
    (rf"{_AMEND}{_OF} {_TITLED}", 'Amend "{title}"'),
    (rf"{_ADD}{_OF} {_RULE}{_PART}", "Add to {rule}, {part}"),
    (rf"{_ADD}(?: (?:an? )?\w+)? to {_RULE}", "Add to {rule}"),
    (rf"{_ADD} {_RULE}", "Add to {rule}"),
    (rf"transmut(?:es?|ing|ation){_OF} {_RULE}(?: .*)?", "Transmute {rule}"),
    (
        rf"(?:enact(?:s|ing|ment)(?::| of)?|(?:{_ADD}|create|new)(?: a)?(?: new)? rule"
        r"(?::| called| about| on)?) (?P<title>.+)",
        "Enact {title}",
    ),
    (r"(?:add|create) (?!to\b)(?P<title>(?-i:[A-Z])\D*)", "Enact {title}"),
    (r"(?:(?:change|part|step) )?\(?\d+[.):]+ (?P<rest>.+)", "{rest}"),
    (r"rule (?P<rule>[^\s,:]*\d[^\s,:]*)", "Amend {rule}"),
)


def rephrased(heading: str) -> Iterator[str]:
    """Guesses, the best first. The caller keeps one only if it does spell a change."""
    for form, meant in _WAYS:
        if found := re.fullmatch(form, heading.rstrip(".: "), re.IGNORECASE):
            yield meant.format(**found.groupdict())
