"""A server's checkout and its `origin`. Here commits land first, and are pushed afterwards."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from gitnomic.model.problem import Unavailable
from gitnomic.referee.clone import REMOTE, Clone, Outrun, tracking
from gitnomic.referee.serving import intake, patience, resealing
from gitnomic.store import landing
from gitnomic.store.store import load, require_main

TRIES = 5


def kept_moving() -> Unavailable:
    return Unavailable(f"{REMOTE} kept moving during a push", "Nothing is lost.")


class Uplink(Clone):
    """Serves one errand in one thread. All those of a checkout share a `wire`.

    The wire is held for one git command at a time, and nothing else is waited for meanwhile. So
    it may be taken with or without the game's lock.
    """

    def __init__(
        self, root: Path, web_url: str, token: str, wire: threading.Lock, now: Callable[[], float]
    ) -> None:
        super().__init__(root, web_url, token)
        self._wire, self._now, self._is_offline = wire, now, False

    def _remote(self, *args: str) -> bytes:
        with self._wire:
            return patience.run_git(self.root, [*self._options, *args], self._env)

    @contextmanager
    def offline(self) -> Iterator[None]:
        """Makes do with the heads of pull requests that have been fetched."""
        self._is_offline = True
        try:
            yield
        finally:
            self._is_offline = False

    def fetch_heads(self, heads: Mapping[int, str]) -> set[str]:
        if self._is_offline and heads:
            return self.present(heads.values())
        return super().fetch_heads(heads)

    def take_in(self, may_follow: bool = False) -> str:
        """Brings what was fetched into the checkout, under the lock, and returns its commit.

        With `may_follow`, the game may have been played elsewhere, if it has not been here.
        """
        repo = self.repo
        landing.recover(repo)
        require_main(repo)
        head, theirs = repo.text("rev-parse", "HEAD"), self.upstream
        if theirs in ("", head) or repo.holds(head, theirs):
            return head
        base = intake.fork_point(repo, head, theirs)
        if not (may_follow and base == head):
            intake.require_harmless(repo, load(self.root).game, base, theirs)
            # Settings that cannot be read would stop all play.
            self.settings_in(theirs)
        head = theirs if base == head else intake.merged(repo, base, head, theirs)
        intake.advance(repo, head)
        return head

    def send(self) -> None:
        """Pushes all that is committed. The caller does not hold the lock."""
        for _ in range(TRIES):
            self.fetch()
            with landing.locked(self.root):
                head = self.take_in()
                if resealing.unsent(self.root, self.repo, self.upstream):
                    return self.send_locked()
            with suppress(Outrun):
                return self._push_new(head)
        raise kept_moving()

    def send_locked(self, may_follow: bool = False) -> None:
        """The same under the lock, where alone it is known whether a sealed batch has arrived."""
        for _ in range(TRIES):
            self.fetch()
            self.take_in(may_follow)
            if batch := resealing.unsent(self.root, self.repo, self.upstream):
                resealing.renew(self.repo, batch, self.upstream, self._now())
            with suppress(Outrun):
                return self._push_new(self.repo.text("rev-parse", "HEAD"))
        raise kept_moving()

    def send_batch(self) -> None:
        """Under the lock. One that is known to have arrived needs no more of `origin`."""
        known = self.repo.resolve(tracking(self.repo.game_branch())) or ""
        if resealing.unsent(self.root, self.repo, known):
            self.send_locked()

    def _push_new(self, head: str) -> None:
        if head != self.upstream:
            self.push(head)
