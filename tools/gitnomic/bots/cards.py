"""A card is the one message that a proposal or a poll has. A live bot edits it as it changes."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from gitnomic.bots.paging import pages
from gitnomic.bots.scene import Scene
from gitnomic.bots.voice import Voice
from gitnomic.bots.wording import standing
from gitnomic.bots.wording.preview import preview
from gitnomic.chat.channel import Rejected
from gitnomic.chat.letters import Letter, Part, as_text, line, strong
from gitnomic.chat.service import To
from gitnomic.model.poll import Poll
from gitnomic.model.proposal import Proposal

# What a card keeps free for its tally, which grows, and for its result.
_FOOT = 700
_MORE = line(strong("That is only the start. Read the whole, in the file below, before you vote."))


class Card(Struct, frozen=True, omit_defaults=True):
    """`shown` and `attached` are hashes of what was last sent."""

    position: int = 0
    shown: str = ""
    attached: str = ""
    # As much of the preview as fits, and the changes and the rules that it is of.
    body: tuple[Part, ...] = ()
    basis: str = ""
    # The message that last called its voters, who may well answer there.
    call: int = 0


class Deck(Struct):
    """The cards of what is open, by its number."""

    proposals: dict[int, Card] = {}
    polls: dict[int, Card] = {}


def _hash(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:16]


@dataclass(frozen=True)
class Cards:
    """`keep` is called whenever the deck has changed."""

    voice: Voice
    deck: Deck
    keep: Callable[[], None] = lambda: None

    def of_proposal(self, scene: Scene, proposal: Proposal) -> None:
        number, service = proposal.number, scene.service
        card = self.deck.proposals.get(number, Card())
        head, whole = standing.heading(proposal), list[Part]()
        is_changed = not card.basis.startswith(proposal.draft.digest)
        basis = f"{proposal.draft.digest} {scene.game.edition}"
        if is_changed or (proposal.status == "open" and basis != card.basis):
            card = replace(card, shown="") if is_changed else card
            whole = preview(scene.engine, scene.game, proposal)
            found = pages(whole, service.size, service.room - service.size([head, _MORE]) - _FOOT)
            body, is_long = next(found, []), next(found, None) is not None
            card = replace(card, body=(*body, _MORE) if is_long else tuple(body), basis=basis)
            whole = [head, *whole] if is_long else []
        foot = standing.of_proposal(scene, proposal, with_tally=scene.is_live)
        # Only the foot can overflow, and `!tally` has all of that.
        page = next(pages((head, *card.body, *foot), service.size, service.room))
        card = self._shown(card, Letter(tuple(page), standing.ballots(scene, proposal)))
        if whole and _hash(whole) != card.attached:
            # With the old basis, a bot that is stopped before the file is sent works it out again.
            self._note(self.deck.proposals, number, replace(card, basis=""))
            name = f"proposal-{proposal.label.replace('/', '-')}.txt"
            self.voice.attach(To(under=card.position), name, as_text(whole), whole)
            card = replace(card, attached=_hash(whole))
        self._note(self.deck.proposals, number, card)

    def note_call(self, number: int, position: int) -> None:
        if position and (card := self.deck.proposals.get(number)):
            self._note(self.deck.proposals, number, replace(card, call=position))

    def of_poll(self, scene: Scene, poll: Poll) -> None:
        page = next(pages(standing.of_poll(scene, poll), scene.service.size, scene.service.room))
        card = self.deck.polls.get(poll.number, Card())
        self._note(
            self.deck.polls,
            poll.number,
            self._shown(card, Letter(tuple(page), standing.options(poll))),
        )

    def _shown(self, card: Card, letter: Letter) -> Card:
        # One that the service refused is not tried again with each vote.
        if (shown := _hash(letter)) == card.shown or (card.shown and not card.position):
            return card
        if card.position:
            try:
                self.voice.patiently(lambda: self.voice.service.edit(card.position, letter))
                return replace(card, shown=shown)
            except Rejected:
                # Someone has deleted it.
                card = replace(card, attached="")
        return replace(card, position=self.voice.send(To(), letter), shown=shown)

    def _note(self, cards: dict[int, Card], number: int, card: Card) -> None:
        if cards.get(number) != card:
            cards[number] = card
            self.keep()
