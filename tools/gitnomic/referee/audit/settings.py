"""What a move took from the host's files, against what the repository showed at the time."""

from gitnomic.formats import settings
from gitnomic.formats.commands import verb_of
from gitnomic.formats.text import decode
from gitnomic.model.inputs import Command, Start
from gitnomic.model.problem import Invalid
from gitnomic.referee.audit.findings import Findings, Logged
from gitnomic.store.audit import is_rule_file
from gitnomic.store.history import History


def check(findings: Findings, history: History, owner: str, at: Logged) -> None:
    """A run uses the files of its checkout, committed or not, so a difference is only listed."""
    given, move = at.record.input, at.record.input.move
    joins = isinstance(move, Command) and verb_of(move.text) == "join"
    if not (joins or given.referee or isinstance(move, Start)):
        return
    if (onto := history.before(at.record.seq)) is None:
        findings.doubt(at, "git no longer shows the settings that it was played under")
        return

    def text(path: str) -> str:
        return decode(history.read(onto, path) or b"", path)

    try:
        config = settings.read_config(text(settings.FILE))
        if isinstance(move, Start) and not at.record.refusal:
            shown = {
                path[:-3]: text(path) for path in history.paths(onto, "rules") if is_rule_file(path)
            }
            if shown != {rule.path[:-3]: rule.source for rule in move.rules}:
                findings.doubt(at, "the game began with other rules than the repository had")
    except Invalid:
        findings.doubt(at, "the files that it was played under cannot be read")
        return
    if given.referee and given.referee != (config.referee or at.game.referee or owner):
        findings.doubt(at, f"it makes {given.referee} the referee, and nomic.toml did not")
    if joins and isinstance(move, Command) and move.gated == (config.joining == "open"):
        findings.doubt(at, "it was played under another `joining` than nomic.toml had")
