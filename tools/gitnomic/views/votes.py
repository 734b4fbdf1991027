"""How a vote stands: who counts, who does not, and why."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from gitnomic.model.game import Game
from gitnomic.model.proposal import Choice, Proposal

# Of a voter: they have cast it, count as for it as its author, or have not voted.
Counted = Literal["cast", "author", "silent"]
# Of anyone else: they are idle, have left the game, or have no vote under the rules.
Uncounted = Literal["idle", "gone", "excluded"]


# A long game has a million of these, and a struct is much quicker to make than a dataclass.
class Vote(Struct, frozen=True, gc=False):
    player: str
    choice: Choice | None
    why: Counted | Uncounted
    # Set for a choice that a rule defines, such as `endorse @bob`; `choice` is what it comes to.
    said: str = ""
    reason: str = ""


@dataclass(frozen=True)
class VoteStanding:
    """`others` are those who voted, or might expect to, and are not voters."""

    proposal: Proposal
    voters: list[Vote]
    others: list[Vote]

    def who(self, choice: Choice) -> list[str]:
        return [vote.player for vote in self.voters if vote.choice == choice]

    @property
    def waiting(self) -> list[str]:
        return [vote.player for vote in self.voters if vote.why == "silent"]

    @property
    def uncounted(self) -> list[Vote]:
        return [vote for vote in self.others if vote.choice]

    @property
    def counts_author(self) -> bool:
        return any(vote.why == "author" for vote in self.voters)

    @property
    def is_weighed(self) -> bool:
        """Whether the rules have made the count differ from the ballots."""
        tally, sides = self.proposal.standing.tally, list[Choice](("for", "against"))
        return bool(tally) and any(tally.get(side, 0) != len(self.who(side)) for side in sides)


def standing(game: Game, proposal: Proposal) -> VoteStanding:
    counted, is_open = proposal.votes, proposal.status == "open"
    spoken = proposal.spoken

    def words(name: str) -> tuple[str, str]:
        cast = spoken.get(name)
        return (cast.said if cast.name else "", cast.reason) if cast else ("", "")

    def of_voter(name: str) -> Vote:
        why: Counted = "cast" if name in proposal.ballots else "author"
        return Vote(name, counted.get(name), why if name in counted else "silent", *words(name))

    def of_other(name: str) -> Vote:
        seat = game.roster[name]
        why: Uncounted = "idle" if seat.idle else "excluded"
        is_gone = is_open and seat.status != "playing"
        return Vote(name, proposal.ballots.get(name), "gone" if is_gone else why, *words(name))

    named = [*proposal.ballots, proposal.author, *(game.playing(idle=True) if is_open else ())]
    others = [of_other(name) for name in dict.fromkeys(named) if name not in proposal.voters]
    voters = [
        of_voter(name) if name in counted or name in spoken else Vote(name, None, "silent")
        for name in proposal.voters
    ]
    return VoteStanding(proposal, voters, others)
