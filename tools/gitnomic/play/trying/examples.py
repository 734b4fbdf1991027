"""Playing the rules' examples, each in a fresh rehearsal."""

from collections.abc import Iterator, Sequence, Set
from functools import cached_property

from msgspec.structs import replace

from gitnomic.engine import books, gate, queries
from gitnomic.engine.commands import KERNEL_VERBS
from gitnomic.engine.outline import Played, Trial
from gitnomic.formats import frontmatter
from gitnomic.formats.commands import verb_of
from gitnomic.formats.examples import Example, apart
from gitnomic.formats.proposing import ADOPT
from gitnomic.formats.transcript import Remark, Say, TranscriptLine, read_transcript
from gitnomic.model import limits
from gitnomic.model.config import Config, DiceConfig
from gitnomic.model.game import Game
from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Command, Start
from gitnomic.model.problem import Invalid, Problem, closest
from gitnomic.model.proposal import Change
from gitnomic.model.record import Fault
from gitnomic.model.rule import Rule, fill
from gitnomic.play import transcripts
from gitnomic.play.rehearsing import PLAYERS, REFEREE
from gitnomic.play.table import Table
from gitnomic.play.trying.probe import PastShare, Probe

_DICE = DiceConfig("rehearsal", "example")
_MOST_PRINTED = 5
_TOO_LONG = Problem(
    f"it was cut short, as one example may use 1/{limits.EXAMPLE_SHARES} of a trial run's budget",
    hint="Let less time pass in it.",
)


def of_rule(rule: Rule) -> list[Example]:
    """With their lines in the rule's file."""
    return apart(frontmatter.split(rule.source)[2])[1] if "example" in rule.prose.casefold() else []


class Rehearsal:
    """A fresh game with the rules of `game`, as a proposal leaves them. Examples play copies."""

    def __init__(self, probe: Probe, game: Game, outlined: Trial | None = None) -> None:
        outlined = outlined or Trial()
        self.rules, self._placed, self._probe = outlined.leaves(game.rules), outlined.placed, probe
        # The keys of rules that had an example that was too long, or was killed.
        self.costly: set[str] = set()
        self._config = Config(gate.format_now(game), referee=REFEREE, dice=_DICE)

    def _table(self, game: Game) -> Table:
        return Table(game, self._probe, self._config, now=int, rules=list(self.rules.values()))

    @cached_property
    def _lobby(self) -> Game:
        table = self._table(Game())
        for name in PLAYERS:
            table.submit(Identity(name), Command("/join"))
        return table.game

    @cached_property
    def _begun(self) -> tuple[Game, str, list[Fault]]:
        table = self._table(self._lobby)
        outcome = table.submit(Identity(REFEREE), Start("/start", tuple(self.rules.values()), ""))
        faults = [fault for record in outcome.records for fault in record.faults]
        return table.game, str(outcome.record.refusal or ""), faults

    def failure(self, rule: Rule, example: Example, blamed: Set[str]) -> Problem | None:
        """Why it fails, at a line of its own. A fault of a rule in `blamed` fails it too."""
        sandbox = self._probe.indexer.sandbox
        try:
            with self._probe.sharing():
                self._play(read_transcript(fill(example.text, rule.settings), rule.path), blamed)
        except PastShare:
            self.costly.add(rule.key)
            return _TOO_LONG
        except Invalid as invalid:
            if self._probe.has_met_a_kill:
                self.costly.add(rule.key)
            first, *more = invalid.problems
            is_bare = more and not first.hint
            told = f"{first.message.removesuffix('.')}: {more[0].message}" if is_bare else ""
            printed = [f"print: {text}" for text in sandbox.take_printed()[-_MOST_PRINTED:]]
            hint = "\n".join([first.hint, *printed]).strip()
            return replace(first, message=told or first.message, hint=hint)
        return None

    def _play(self, entries: list[TranscriptLine], blamed: Set[str]) -> None:
        if all(isinstance(entry, Remark) for entry in entries):
            raise Invalid(Problem("it has no line to play", hint="Write `ann: /command` in it."))
        starts = any(isinstance(e, Say) and verb_of(e.text) == "start" for e in entries)
        game, refusal, found = (self._lobby, "", []) if starts else self._begun
        if refusal:
            hint = f"Begin it with any more joins, and `{REFEREE}: /start` with any options."
            raise Invalid(Problem(f"the game cannot start: {refusal}", hint=hint))
        table, faults = self._table(game), list(found)
        table.on_record = lambda record: faults.extend(record.faults)
        self._probe.indexer.sandbox.take_printed()
        for entry in entries:
            failure = None
            try:
                transcripts.play_line(table, entry, None, "example")
            except Invalid as invalid:
                failure = invalid
            # A fault is the cause of whatever else went wrong on its line.
            if fault := next((self._placed(f).problem for f in faults if f.rule in blamed), None):
                raise Invalid(Problem(str(fault), line=entry.line, hint=fault.hint))
            if failure:
                raise failure
            if isinstance(entry, Say) and entry.refused:
                _require_no_slip(table, entry)

    def played(self, rule: Rule, example: Example, blamed: Set[str], file: str = "") -> Played:
        found = self.failure(rule, example, {rule.ref, *blamed})
        line = example.line + max(found.line, 1) - 1 if found else 0
        failure = replace(found, file=file or rule.path, line=line) if found else None
        return Played(rule.ref, rule.title, example.title, own=bool(file), failure=failure)


def _require_no_slip(table: Table, say: Say) -> None:
    """A misspelt command is always refused, and so would prove nothing."""
    verb = verb_of(say.text)
    verbs = {verb_of(usage.usage) for usage in table.engine.ask(queries.usages, table.game)}
    if verb and verb not in {*verbs, *KERNEL_VERBS, ADOPT} and (meant := closest(verb, verbs)):
        message = f"this line is refused only because /{verb} is not a command"
        raise Invalid(Problem(message, line=say.line, hint=f"Did you mean /{meant}?"))


def of_game(probe: Probe, game: Game) -> Iterator[Played]:
    rehearsal = Rehearsal(probe, game)
    for rule in books.in_reading_order(game.rules):
        for example in () if rule.suspended else of_rule(rule):
            if rule.key not in rehearsal.costly:
                yield rehearsal.played(rule, example, frozenset())


class Comparison:
    """The examples of the ruleset that a proposal leaves, beside how they go today."""

    def __init__(self, probe: Probe, game: Game, outlined: Trial) -> None:
        self._today, self._after = Rehearsal(probe, game), Rehearsal(probe, game, outlined)
        self._causes = outlined.causes
        self._altered = {pair.after.ref for pair in outlined.altered if pair.after}

    def own(self) -> Iterator[Played]:
        """Those that the proposal brings."""
        for rule, example, (file, line) in self._each():
            if file and rule.key not in self._after.costly:
                yield self._after.played(rule, example._replace(line=line), self._altered, file)

    def broken(self) -> Iterator[Played]:
        """Each of the others that passes today, and would fail."""
        for rule, example, (file, _) in self._each() if self._causes else ():
            if not (file or rule.suspended or rule.key in self._after.costly):
                played = self._after.played(rule, example, frozenset())
                is_told = played.failure and rule.key not in self._after.costly
                if is_told and not self._today_fails(rule, example):
                    yield played

    @property
    def passed_over(self) -> list[Rule]:
        """The rules that the proposal leaves alone, and whose examples cost too much to play."""
        return [self._after.rules[key] for key in sorted(self._after.costly - {*self._causes})]

    def _each(self) -> Iterator[tuple[Rule, Example, tuple[str, int]]]:
        for rule in books.in_reading_order(self._after.rules):
            examples = of_rule(rule)
            brought = _brought(self._causes.get(rule.key, ())) if examples else {}
            for example in examples:
                yield rule, example, brought.get(example.text.strip(), ("", 0))

    def _today_fails(self, rule: Rule, example: Example) -> bool:
        old = self._today.rules.get(rule.key)
        if old is None or example.text.strip() not in [e.text.strip() for e in of_rule(old)]:
            return False
        return self._today.failure(old, example, {old.ref}) is not None


def _brought(causes: Sequence[Change]) -> dict[str, tuple[str, int]]:
    """Where in the proposal each example stands, by its text."""
    found = {}
    for change in causes:
        body = frontmatter.split(change.body)[2] if change.kind == "edit" else change.body
        for example in apart(body)[1]:
            if not (change.base and example.text in change.base):
                line = max(change.body_line, 1) + example.line - 1
                found[example.text.strip()] = change.file, line
    return found
