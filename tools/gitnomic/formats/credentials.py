"""Tokens and keys, pasted by mistake. A game's history is for good, so none may enter it.

These are the kinds that a host or a player is likely to have at hand, and that ordinary words do
not look like. A forge knows many more, and `referee.sifting` deals with those.
"""

import re

import msgspec

_KINDS = (
    r"gh[pousr]_[A-Za-z0-9]{36,}",
    r"github_pat_\w{80,}",
    r"glpat-[\w-]{20,}",
    r"xox[abeprs]-\d+-[\w-]{20,}",
    r"xapp-\d-[\w-]{20,}",
    r"hooks\.slack\.com/services/T\w+/B\w+/\w{20,}",
    r"discord(?:app)?\.com/api/(?:v\d+/)?webhooks/\d+/[\w-]{60,}",
    # A Discord bot's begins with its id, which is digits in Base64.
    r"(?<![A-Za-z0-9])[MNO][DTjz][\w-]{22,26}\.[\w-]{6}\.[\w-]{27,}",
    # The live server's own, alone or in a link.
    r"gnomic_[\w-]{32}",
    r"AKIA[A-Z2-7]{16}",
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----",
)
_SECRET = re.compile("|".join(_KINDS), re.ASCII)

FOUND = "This holds what looks like a token or key, so none of it was kept."
REVOKE = "Revoke it now, since others may have seen it. Then try again without it."
REFUSAL = f"{FOUND} {REVOKE}"


def line_of_secret(text: str) -> int:
    """The first line that holds one; 0 if none does."""
    found = _SECRET.search(text)
    return text.count("\n", 0, found.start()) + 1 if found else 0


def holds_secret(value: object) -> bool:
    """Whether any text in a value that could be stored does."""
    return bool(_SECRET.search(msgspec.json.encode(value).decode()))
