"""`check`, `restore` and `accept`."""

import sys
from pathlib import Path

import click

from gitnomic.cli import context, output, record_output
from gitnomic.cli.playing import piped_proposal
from gitnomic.engine import queries
from gitnomic.model.problem import Invalid, Problem, errors
from gitnomic.play import mending, moves, reading
from gitnomic.play.runner import Runner
from gitnomic.play.trial import trial
from gitnomic.store import landing
from gitnomic.store.files import read_config, read_rules
from gitnomic.store.store import opened, read_game
from gitnomic.views import changes


@click.command()
@context.json_option
@click.option("--branch", help="Preview what this git branch changes.")
@click.option("--with-needs", is_flag=True, help="Bundle what it needs from the library.")
@click.argument(
    "source",
    required=False,
    metavar="[FILE | - | library:NAME]",
    shell_complete=context.complete_file,
)
def check(as_json: bool, branch: str | None, with_needs: bool, source: str | None) -> None:
    """Validate the game, or preview a proposal.

    The file may hold the whole ruleset, edited. `-` reads it from standard input.
    """
    root = context.root()
    problems: list[Problem] = []
    rule_file = source is not None and _is_rule_file(root, context.beside(source) / source)
    try:
        read_config(root)
    except Invalid as invalid:
        problems += invalid.problems
    try:
        with Runner() as runner:
            if (source is None or rule_file) and branch is None:
                problems += _check_game(root, runner)
            else:
                problems += _preview(root, runner, source, branch, with_needs, as_json)
    except Invalid as invalid:
        problems += invalid.problems
    what = "The game" if (source is None or rule_file) and branch is None else "The proposal"
    output.conclude(problems, as_json, f"{what} is valid.")


def _is_rule_file(root: Path, path: Path) -> bool:
    return path.exists() and (root / "rules").resolve() in path.resolve().parents


def _check_game(root: Path, runner: Runner) -> list[Problem]:
    rules, problems = read_rules(root)
    game = read_game(root)
    problems += runner.ask(queries.code_problems, game, rules)
    if not rules:
        problems.append(Problem("there are no rules", "rules", 1, "Add rules/1.md.", True))
    if landing.git_folder(root):
        try:
            with opened(root):
                pass
        except Invalid as invalid:
            problems += invalid.problems
    return sorted(problems, key=lambda problem: (problem.file, problem.line))


def _preview(
    root: Path, runner: Runner, source: str | None, branch: str | None, needs: bool, quiet: bool
) -> list[Problem]:
    game = reading.current(root)
    if source is None:
        draft, problems = moves.draft_from_branch(root, branch or "")
    elif source == "-":
        draft, problems = moves.draft_of_text(piped_proposal(), game, needs)
    else:
        draft, problems = moves.draft_from(source, context.beside(source), game, needs)
    moves.complete((draft, problems), runner, game)
    result = runner.ask(trial, game, draft)
    if not errors(result.problems) and not quiet:
        output.line(draft.title, bold=True)
        record_output.changes(changes.of_proposal(game, draft, result))
    return [*problems, *result.problems]


@click.command()
def restore() -> None:
    """Put back game files that were edited by hand or damaged."""
    read_config(context.root())
    paths, rescue = mending.undo(context.root(), context.now())
    output.line("\n".join(f"Restored {path}" for path in paths) or "Every file is as it should be.")
    if rescue.exists():
        output.hint(f"What they held is kept in {rescue}")


@click.command()
@context.actor_option
@click.argument("reason", nargs=-1, required=True)
def accept(name: str, reason: tuple[str, ...]) -> None:
    """Record edits made by hand to rules or state, openly, as the referee's."""
    outcome = mending.accept(context.root(), name, " ".join(reason), context.now)
    for record in outcome.records:
        record_output.record(record)
    if outcome.record.refusal:
        sys.exit(1)
