"""The published site's pages with controls put in, and the few that only a live game has."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import msgspec
from jinja2 import ChoiceLoader, FileSystemLoader

from gitnomic.engine import outline, queries
from gitnomic.formats.markdown import blocks
from gitnomic.formats.text import clean
from gitnomic.formats.usage import Form
from gitnomic.live.controls import Controls, Viewer
from gitnomic.live.troubles import HEADLINES, problems_of
from gitnomic.model.effects import Said
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Problem, Unavailable, errors
from gitnomic.model.record import Record
from gitnomic.play.answers import Result, records_of
from gitnomic.play.checking import Checked
from gitnomic.play.runner import Runner
from gitnomic.site import drawing
from gitnomic.site.page import File, Page
from gitnomic.site.press import Press
from gitnomic.site.source import Progress, Source
from gitnomic.views import changes

_HERE = Path(__file__).parent
_MARK = re.compile(r"<live (\w+)([^>]*)>")
_OWN = {
    "enter/": ("enter", "Sign in"),
    "moves/": ("moves", "Moves"),
    "referee/": ("referee", "The referee"),
}


@cache
def _macros() -> Any:
    site = drawing.environment()
    assert site.loader
    loader = ChoiceLoader([FileSystemLoader(_HERE / "templates"), site.loader])
    environment = site.overlay(loader=loader, trim_blocks=True, lstrip_blocks=True)
    names = ("framing", "marks", "own", "sheets")
    modules = (vars(environment.get_template(f"{name}.html").module) for name in names)
    return {name: macro for module in modules for name, macro in module.items()}


def _draw(name: str, *args: object) -> str:
    return str(_macros()[name](*args))


class Pages:
    """One thread uses it at a time, except for `asset`."""

    def __init__(self, root: Path, progress: Progress, on_record: Callable[[Record], None]) -> None:
        self._runner = Runner()
        self._press = Press(root, self._runner, live=True, progress=progress, on_record=on_record)
        self._forms: tuple[Game, list[Form]] | None = None
        files = (File(f"assets/gitnomic/{p.name}", p.read_bytes()) for p in _HERE.glob("assets/*"))
        self._assets = {file.address: file for file in files}

    @property
    def source(self) -> Source:
        return self._press.source

    @property
    def logged(self) -> Game:
        """The game as the log has it, and so with no rules in the lobby."""
        game = self.source.game
        return msgspec.structs.replace(game, rules={}) if game.phase == "lobby" else game

    def warm_up(self) -> None:
        """Starts the sandbox and compiles the templates, before anyone is waiting."""
        with suppress(Invalid, Unavailable):
            _macros()
            self._press.at("")
            self._forms_now()

    def follow(self, records: Sequence[Record] | None, by_us: bool) -> None:
        if records is None:
            self._press.reread()
        self._press.follow(records or ())
        # Anyone else may also have changed the settings, or the lobby's rules.
        if not by_us:
            self._press.refresh()

    def close(self) -> None:
        self._press.close()
        self._runner.__exit__()

    def asset(self, address: str) -> File | None:
        return self._assets.get(address) or self._press.asset(address)

    def at(
        self, address: str, query: Mapping[str, str], viewer: Viewer
    ) -> tuple[int, bytes | File]:
        """With its status, which is 307 where the address lacks only its last slash."""
        try:
            return self._at(address.removesuffix("index.html"), query, viewer)
        except (Invalid, Unavailable) as failure:
            shown = problems_of(failure) if viewer.caller and viewer.caller.is_referee else ()
            page = Page(address, "Not now", "Home", _draw("broken", shown), scripts=("live.js",))
            return 503, self._press.around(page)

    def answer(self, result: Result) -> str:
        records = records_of(result)
        said = [e for record in records for e in record.effects if isinstance(e, Said) and e.panels]
        faults = [fault.problem for record in records for fault in record.faults]
        problems = msgspec.convert([*result.problems, *result.warnings], list[Problem])
        # A rule that wants something attached may show what, as the board does with its picture.
        fences = [block.text for block in blocks(result.hint) if block.kind == "fence"]
        if result.ok and not (said or faults or problems):
            return ""
        drawn = _draw("answer", self.source, result, said, [*problems, *faults], fences)
        return clean(_MARK.sub("", drawn))

    def checked(self, checked: Checked) -> str:
        game, trial, problems, draft = checked
        found = draft and not errors(trial.problems) and changes.of_proposal(game, draft, trial)
        lags = [lag for lag in outline.lags(trial.altered, trial.causes) if lag in problems]
        others = [problem for problem in problems if problem not in lags]
        return clean(_draw("checked", found, others, lags, not errors(problems)))

    def _at(
        self, address: str, query: Mapping[str, str], viewer: Viewer
    ) -> tuple[int, bytes | File]:
        source = self.source
        controls = Controls(source, self._forms_now(), viewer)
        if address == "form/":
            controls = controls.refereeing if "referee" in query else controls
            found = controls.completing(query.get("start", ""), query.get("usage", ""))
            return 200, clean(_draw("forms", source, controls, found)).encode()
        if address == "referee/" and not controls.is_referee:
            status, page = 403, Page(address, "The referee", "Home", _draw("barred", controls))
        elif address in _OWN:
            name, title = _OWN[address]
            status, page = 200, Page(address, title, "Home", _draw(name, source, controls))
        elif isinstance(item := self._press.at(address), File):
            return 200, item
        elif item is None and (f"{address}/" in _OWN or self._press.at(f"{address}/")):
            return 307, b""
        else:
            status, page = 200 if item else 404, item or self._press.missing()
        return status, self._framed(replace(page, address=address), controls)

    def _framed(self, page: Page, controls: Controls) -> bytes:
        source = self.source

        def control(mark: re.Match[str]) -> str:
            return _draw(mark[1], source, controls, *map(unquote, mark[2].split()))

        body = _MARK.sub(control, page.body)
        before = _draw("opening", source, controls, HEADLINES)
        before += _draw("unbuilt", self._press.problems) if controls.is_referee else ""
        after = _draw("closing", source, controls, page.address)
        scripts = (*page.scripts, "live.js")
        return self._press.around(replace(page, body=before + body + after, scripts=scripts))

    def _forms_now(self) -> list[Form]:
        game, known = self.source.game, self._forms and self._forms[0]
        if not (self._forms and known and _have_same_forms(known, game)):
            self._forms = game, self._runner.ask(queries.forms, game)
        return self._forms[1]


def _have_same_forms(one: Game, other: Game) -> bool:
    is_at_same_stage = (one.phase, one.format) == (other.phase, other.format)
    return is_at_same_stage and (one.rules is other.rules or one.phase == "lobby")
