"""A mirror is a pull request that the referee opens, to show a proposal that was made elsewhere.

Here are its branch, its one file, its title and its description.
"""

import hashlib
import re

from gitnomic.formats.markdown import fenced
from gitnomic.model import values
from gitnomic.model.proposal import Proposal
from gitnomic.referee.memory import Passage
from gitnomic.referee.wording import markup

_BRANCH = re.compile(r"gitnomic/proposal-([1-9][0-9]{0,9})")
_ABOUT = (
    "This shows proposal {number}, by {author}, so that reviews count as votes on it. "
    "The comment below has its changes and the tally.\n\n"
    "The game's log holds the proposal itself. A push to this branch changes nothing, closing "
    "this withdraws nothing, and pressing Merge adopts nothing. Its author revises it with "
    "`/propose {number}` and a new block, or says `/withdraw {number}`."
)
_WITHOUT = (
    "**Proposal {label}: {title}**, by {author}, has no pull request. To vote, comment "
    "`/vote {number} for`, `/vote {number} against` or `/vote {number} abstain` here."
)


def branch_of(number: int) -> str:
    return f"gitnomic/proposal-{number}"


def number_in(branch: str) -> int:
    """The proposal that a branch is kept for; 0 for any other branch."""
    found = _BRANCH.fullmatch(branch)
    return int(found[1]) if found else 0


def path_of(number: int) -> str:
    return f"proposals/proposal-{number}.md"


def file_of(proposal: Proposal) -> bytes:
    """It differs for each revision, and so tells which one a reviewer had before them."""
    draft = proposal.draft
    front = {"number": proposal.number, "revision": proposal.revision, "author": proposal.author}
    lines = "".join(f"{name}: {values.show(value)}\n" for name, value in front.items())
    blocks = [f"---\n{lines}---", fenced(draft.text, "markdown") if draft.text.strip() else ""]
    # An edit of a rule's file, or a part of the library, is not in the text.
    for change in draft.changes:
        if change.file.startswith(("rules/", "library:")):
            blocks.append(fenced(f"## {change.heading}\n\n{change.body}", "markdown"))
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def is_shown_by(proposal: Proposal, blob: str) -> bool:
    """Whether that is git's id for its file. The id's length tells which hash git uses."""
    data = file_of(proposal)
    hashed = hashlib.new("sha256" if len(blob) > 40 else "sha1", usedforsecurity=False)
    hashed.update(b"blob %d\0%b" % (len(data), data))
    return hashed.hexdigest() == blob


def title(proposal: Proposal) -> str:
    # Gitea keeps 255 bytes, and GitHub 256 characters.
    text = f"Proposal {proposal.label}: {markup.unlinked(proposal.title)}".encode()
    return text[:250].decode(errors="ignore") + ("…" if text[250:] else "")


def description(proposal: Proposal) -> str:
    author = markup.plain(markup.unlinked(proposal.author))
    return markup.marked("mirror", _ABOUT.format(number=proposal.number, author=author))


def commit_message(proposal: Proposal) -> str:
    return f"Show proposal {proposal.label}"


def without(proposal: Proposal) -> list[Passage]:
    """What its voters are told where the forge will not have a mirror."""
    title, author = markup.plain(proposal.title, 200), markup.plain(proposal.author)
    how = _WITHOUT.format(label=proposal.label, number=proposal.number, title=title, author=author)
    return [
        Passage(how, tuple(proposal.yet_to_vote)),
        Passage(markup.headings(proposal.draft.changes), previews=proposal.draft.digest),
    ]
