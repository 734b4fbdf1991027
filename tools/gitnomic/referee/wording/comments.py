"""The engine's comments. Each is a function of the game and the memory, so it can be made again."""

from collections.abc import Iterator

from gitnomic.engine.choices import CHOICES
from gitnomic.forges.interface import COMMENT_BYTES
from gitnomic.forges.snapshot import Aside, Comment, PullRequest, Review
from gitnomic.formats.commands import comment_lines, verb_of
from gitnomic.model.clock import readable
from gitnomic.model.game import Game
from gitnomic.model.problem import Problem
from gitnomic.model.proposal import Proposal
from gitnomic.referee.memory import Memory, Notice, Passage, Tracked
from gitnomic.referee.wording import kept, markup, mirrors
from gitnomic.referee.wording.kept import Preview
from gitnomic.referee.wording.markup import Mentions, plain
from gitnomic.views import votes
from gitnomic.views.narration import count, sways

PROPOSAL = kept.PROPOSAL
_IN_DOUBT = "the vote may have been cast on other changes than these."
ASK_AGAIN = f"{_IN_DOUBT} Please vote again."
WELCOME = """\
Comment here to play. A command is a line of its own:

- `/join` takes a seat, and the referee's `/start` begins the game.
- `/help` lists every command, and `/tally` shows the votes.

To propose, open a pull request that edits `rules/` or adds one file under `proposals/`.
Approving it is a vote for, and requesting changes is a vote against. Never press Merge:
the engine adopts what wins its vote. Or comment `/propose`, with the proposal or the whole
edited ruleset in a fenced block below it.
"""
_WELCOME_ELSEWHERE = (
    "Give every command here, as in `/vote 1 for`. A review or a comment on a pull request does "
    "not wake the referee, so follow one with `/tally` here."
)
_CUT = "The rest does not fit in a comment; the game's log has it all."
_HOW = (
    "**Approve** this pull request to vote for it. **Request changes** is a vote against. "
    "You can also comment `/vote for`, `/vote against` or `/vote abstain`."
)
_HOW_ELSEWHERE = (
    "To vote, comment `/vote {number} for`, `/vote {number} against` or `/vote {number} abstain` "
    "on {hall}. **Approve** is also a vote for, and **Request changes** a vote against. {wake}"
)
_WAKE = "Nothing done here wakes the referee, so follow it with `/tally` on {hall}."
_OWN_PULL = (
    "The referee opened this as {login}, and nobody can review their own pull request. "
    "So {login} votes with a `/vote {number}` comment."
)
_ASTRAY = (
    "*Files changed* is not the revision in play, so an approval of it would not count. "
    "**Proposal {label} is as shown below.** Vote on it with a `/vote {number}` comment."
)
_OUTCOMES = {
    "adopted": "Adopted",
    "rejected": "Rejected",
    "no-quorum": "Failed for want of a quorum",
    "withdrawn": "Withdrawn",
    "void": "Void",
}
_WAITING = {
    "draft": "This is a draft. It becomes a proposal when you mark it ready for review.",
    "stacked": "It is built on {why}. Put it on the main branch, or wait until that is decided.",
    "invalid": "It is not valid. It has cost nothing, and is checked again on each push.\n\n{why}",
    "refused": "It was refused.{why}\n\nIt has cost nothing. To try again, comment `/submit`.",
}
_SET_ASIDE = {
    "draft": "The pull request is now a draft.",
    "stacked": "The pull request is now built on {why}.",
    "invalid": "The latest push is not valid.\n\n{why}",
    "refused": "The latest push was refused as a revision.{why}",
}


def _comment(key: str, blocks: list[str]) -> str:
    return markup.marked(key, markup.fitted(blocks, COMMENT_BYTES - 200, _CUT))


def notice(key: str, owed: Notice, memory: Memory) -> str:
    return _comment(key, [*map(Mentions(memory.logins).passage, owed.passages)])


def reopened(key: str, number: int) -> str:
    text = f"This was proposal {number}, which has been decided and is never decided twice."
    return _comment(key, [f"{text} To propose it again, open a new pull request."])


def welcome(pulls_wake: bool = True) -> str:
    """The description of the issue for commands."""
    return WELCOME if pulls_wake else f"{WELCOME}\n{_WELCOME_ELSEWHERE}\n"


def moved(issue: int) -> str:
    return _comment("moved", [f"This issue is nearly full. Give commands on #{issue} from now on."])


def edited_by_hand(key: str, problems: tuple[Problem, ...], referee: str) -> str:
    return _comment(
        key,
        [
            "### The game's files were changed by hand",
            "Pressing Merge or pushing to the main branch adopts nothing: only a vote does. "
            "Play is paused until this is put right, and every move made meanwhile is kept.",
            markup.problems(Problem(p.message, p.file, p.line) for p in problems),
            f"{Mentions({}).of(referee)}: in an up-to-date clone, run `gitnomic restore` and "
            "`git push`. To keep the edit, record it openly with "
            "`gitnomic accept --as NAME REASON` instead.",
        ],
    )


def on_pull(game: Game, memory: Memory, pull: PullRequest, fresh: Preview | None = None) -> str:
    """The one comment that a pull request should have; nothing if it should have none."""
    tracked = memory.pulls[pull.number]
    mentions = Mentions(memory.logins)
    hall = f"#{memory.hall}" if memory.hall else "any issue"
    wake = "" if pull.wakes else _WAKE.format(hall=hall)
    if tracked.number is not None:
        proposal = tracked.outcome or game.proposals[tracked.number]
        digest = proposal.draft.digest
        preview = fresh or kept.found_on(pull, memory.voices, digest)
        elsewhere = _HOW_ELSEWHERE.format(number=proposal.number, hall=hall, wake=wake)
        blocks = [
            *(_decided if tracked.outcome else _open)(game, memory, proposal, pull, mentions),
            preview.text if preview else tracked.preview,
            "" if tracked.outcome else f"---\n\n{_HOW if pull.wakes else elsewhere}",
            _own_pull(game, proposal, pull) if tracked.mirror and not tracked.outcome else "",
        ]
        body = _comment(PROPOSAL, blocks)
        return kept.keeping(body, preview, digest) if preview else body
    if tracked.hindrance not in _WAITING:
        return ""
    text = _WAITING[tracked.hindrance].format(why=tracked.why)
    advice = wake if tracked.hindrance == "refused" else ""
    return _comment(PROPOSAL, ["### Not yet a proposal", text, advice])


def _own_pull(game: Game, proposal: Proposal, pull: PullRequest) -> str:
    if not (pull.author and game.seat_of_account(str(pull.author.id))):
        return ""
    return _OWN_PULL.format(login=plain(pull.author.login), number=proposal.number)


def heading(proposal: Proposal) -> str:
    return f"### Proposal {proposal.label}: {plain(proposal.title, 200)}"


def _reason(proposal: Proposal) -> str:
    standing = proposal.standing
    return plain(standing.reason + (f" (rule {standing.rule})" if standing.rule else ""))


def _open(
    game: Game, memory: Memory, proposal: Proposal, pull: PullRequest, mentions: Mentions
) -> Iterator[str]:
    tracked = memory.pulls[pull.number]
    yield heading(proposal)
    deadline = proposal.standing.deadline
    until = f" until {readable(deadline)}" if deadline else ""
    yield f"**Open{until}:** {count(proposal)}. {_reason(proposal)}".strip()
    if tracked.hindrance in _SET_ASIDE:
        yield _SET_ASIDE[tracked.hindrance].format(why=tracked.why)
        yield (
            f"**Proposal {proposal.label} stays in play as shown below**, whatever *Files changed* "
            "shows. Vote on it with a `/vote` comment."
        )
    if tracked.mirror and tracked.head and not mirrors.is_shown_by(proposal, tracked.digest):
        yield _ASTRAY.format(label=proposal.label, number=proposal.number)
    if pull.state == "merged":
        yield "Someone pressed Merge, which adopts nothing. **The proposal is still in play.**"
    elif pull.state == "closed":
        yield (
            "The pull request is closed, but **the proposal is still in play**. Vote with a "
            "`/vote` comment; its author can `/withdraw` it."
        )
    yield _tally(game, proposal, tracked, mentions)
    yield _unread(game, pull)
    yield from (mentions.passage(_outstanding(passage, proposal)) for passage in tracked.news)
    yield _clashes(game, memory, proposal)


def _outstanding(passage: Passage, proposal: Proposal) -> Passage:
    """A call to all who have yet to vote no longer concerns those who have voted since."""
    waiting = set(proposal.yet_to_vote)
    if proposal.revision or not waiting or not waiting.issubset(passage.to):
        return passage
    return Passage(passage.text, tuple(name for name in passage.to if name not in proposal.ballots))


def _unread(game: Game, pull: PullRequest) -> str:
    """Names the players whose last word here is a command in a review, where it does nothing."""
    words: list[Aside | Review | Comment] = [*pull.asides, *pull.reviews, *pull.comments]
    latest = {
        seat.name: item
        for item in sorted(words, key=lambda item: item.time)
        if item.author and (seat := game.seat_of_account(str(item.author.id)))
    }
    names = [
        plain(name)
        for name in game.roster
        if isinstance(aside := latest.get(name), Aside)
        and any(verb_of(line.text) for line in comment_lines(aside.body) if not line.withheld)
    ]
    advice = "a command in the text of a review is not read. Give it in an ordinary comment."
    return f"{', '.join(names)}: {advice}" if names else ""


def _decided(
    game: Game, memory: Memory, proposal: Proposal, pull: PullRequest, mentions: Mentions
) -> Iterator[str]:
    tracked = memory.pulls[pull.number]
    yield heading(proposal)
    when = readable(proposal.closed or 0)
    outcome = f"**{_OUTCOMES[proposal.status]}** on {when}: {count(proposal)}."
    yield f"{outcome} {_reason(proposal)}".strip()
    is_unmerged = proposal.status == "adopted" and tracked.merged != pull.head
    if is_unmerged and tracked.mirror:
        yield "It was adopted from the game's log, so the pull request is closed and not merged."
    elif is_unmerged:
        why = (
            "The branch's commits could not be added to the game's history"
            if pull.head in tracked.heads and pull.state != "merged"
            else "The branch no longer holds just that"
        )
        yield (
            f"What was adopted is the revision shown below. {why}, "
            "so the pull request is closed and not merged."
        )
    yield _tally(game, proposal, tracked, mentions)
    yield from map(mentions.passage, tracked.news)


def _tally(game: Game, proposal: Proposal, tracked: Tracked, mentions: Mentions) -> str:
    is_open, vote = proposal.status == "open", votes.standing(game, proposal)
    lines = []
    for choice in CHOICES:
        if names := [_voter(voter) for voter in vote.voters if voter.choice == choice]:
            lines.append(f"{choice.title()}: {', '.join(names)}")
    if vote.waiting:
        named = ", ".join(map(mentions.of if is_open else plain, vote.waiting))
        lines.append(f"{'Yet to vote' if is_open else 'Did not vote'}: {named}")
    gone = {other.player: "no longer a voter on it." for other in vote.uncounted}
    for name, why in {**gone, **tracked.uncounted}.items():
        if tracked.mirror and proposal.ballots.get(name) == "for":
            # They have voted since, from somewhere else.
            continue
        if name not in tracked.asked_again:
            lines.append(f"Not counted, {plain(name)}: {why}")
        elif is_open:
            lines.append(f"Not counted, {mentions.of(name)}: {ASK_AGAIN}")
        else:
            lines.append(f"Not counted, {plain(name)}: {_IN_DOUBT}")
    lines += [f"{plain(v.player)}: because {plain(v.reason, 300)}" for v in vote.voters if v.reason]
    return markup.bullets([*lines, *map(plain, sways(proposal))], 70)


def _voter(vote: votes.Vote) -> str:
    return plain(vote.player) + (f" ({plain(vote.said, 80)})" if vote.said else "")


def _clashes(game: Game, memory: Memory, proposal: Proposal) -> str:
    own = {change.key for change in proposal.draft.each_change if change.key in game.rules}
    lines = []
    for other in game.proposals.values():
        shared = sorted(own & {change.key for change in other.draft.each_change})
        if shared and other.number != proposal.number:
            where = f" (#{pull})" if (pull := memory.pull_of(other)) else ""
            rules = plain(", ".join(game.rules[key].ref for key in shared), 200)
            lines.append(f"Proposal {other.number}{where} also changes {rules}.")
    if not lines:
        return ""
    note = "Whichever is adopted later is applied to what the other left, or is void."
    return f"#### Clashes\n\n{markup.bullets(lines, 25)}\n\n{note}"
