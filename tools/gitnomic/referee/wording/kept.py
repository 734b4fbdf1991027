"""A proposal's comment is where its preview is kept.

The preview is made after the push, so the memory could hold it only at the price of a second
commit. The comment's last line says where in it the preview stands, and what it was made from.
"""

import hashlib
import re
from collections.abc import Collection
from typing import NamedTuple

from gitnomic.forges.snapshot import PullRequest
from gitnomic.referee.wording.markup import own_key

PROPOSAL = "proposal"
# The definition of a link, which Markdown does not show.
_LAST_LINE = re.compile(r"\[//\]: # \(preview (\w*) (\d{1,9}) (\d{1,9}) (\w+)\)")


class Preview(NamedTuple):
    """`basis` is a hash of the changes and the rules. With none, it is to be made again."""

    text: str
    basis: str = ""


def _check(text: str, digest: str) -> str:
    return hashlib.sha256(f"{digest}\n{text}".encode()).hexdigest()[:12]


def keeping(body: str, preview: Preview, digest: str) -> str:
    """The comment, with the line by which `found_on` reads its preview back."""
    if not preview.text or (at := body.rfind(preview.text)) < 0:
        return body
    facts = f"{preview.basis} {at} {len(preview.text)} {_check(preview.text, digest)}"
    return f"{body}\n\n[//]: # (preview {facts})"


def found_on(pull: PullRequest, voices: Collection[int], digest: str) -> Preview | None:
    """The preview of those changes in the engine's comment, unless that is gone or was edited."""
    for comment in pull.comments:
        body = comment.body.replace("\r\n", "\n").strip()
        line = _LAST_LINE.fullmatch(body.rpartition("\n")[2])
        if line and own_key(comment, voices) == PROPOSAL:
            text = body[int(line[2]) :][: int(line[3])]
            return Preview(text, line[1]) if _check(text, digest) == line[4] else None
    return None
