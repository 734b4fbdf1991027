"""A source that asks the sandbox nothing until a page needs the answer."""

import os
from functools import cached_property
from typing import Any

from gitnomic.engine import outline, queries
from gitnomic.model.config import Config
from gitnomic.model.display import Usage, View
from gitnomic.play.runner import Runner
from gitnomic.site.source import Source, trials, workflow_of
from gitnomic.views import scores
from gitnomic.views.chronicle import Chronicle


class WarmSource(Source):
    """Good until the chronicle is extended."""

    _runner: Runner

    def __init__(
        self, config: Config, past: Chronicle, runner: Runner, branch: str, live: bool
    ) -> None:
        workflow = workflow_of(os.environ)
        vars(self).update(
            config=config, past=past, workflow=workflow, branch=branch, live=live, _runner=runner
        )

    @cached_property
    def standings(self) -> scores.Standings:
        return scores.standings(self.past)

    @cached_property
    def views(self) -> list[View]:
        return [] if self.game.phase == "lobby" else self._runner.ask(queries.views, self.game)

    @cached_property
    def declared(self) -> dict[str, list[Any]]:
        return self._runner.ask(queries.duties, self.game, self.game.playing(idle=True))

    @cached_property
    def usages(self) -> list[Usage]:
        return self._runner.ask(queries.usages, self.game)

    @cached_property
    def pending(self) -> dict[int, outline.Trial]:
        return dict(trials(self._runner, self.game))
