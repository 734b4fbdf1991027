"""The parts of a proposal that its page and the search index both show."""

import re

from gitnomic.formats import frontmatter
from gitnomic.model.proposal import Change, Draft, Proposal

_TITLE = re.compile(r"\A\s*# [^\n]*")


def title(proposal: Proposal) -> str:
    return f"Proposal {proposal.label}: {proposal.title}"


def words(draft: Draft) -> str:
    """The text, without the front matter and the title, which are shown in their own way."""
    return _TITLE.sub("", frontmatter.split(draft.text)[2]).strip("\n")


def from_elsewhere(draft: Draft) -> list[Change]:
    """The changes that are not in its text, such as the library's and edits of the rule files."""
    return [c for c in draft.changes if c.file != draft.file or not draft.text.strip()]
