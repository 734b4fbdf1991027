"""`check`."""

from pathlib import Path

import click

from gitnomic.cli import context, drafts, output, record_output
from gitnomic.engine import queries
from gitnomic.engine.outline import Trial
from gitnomic.formats.text import plural
from gitnomic.model.config import Config
from gitnomic.model.problem import Invalid, Problem, errors
from gitnomic.play import checking, reading
from gitnomic.play.runner import Runner
from gitnomic.store import landing
from gitnomic.store.files import read_config, read_rules
from gitnomic.store.store import opened, read_game
from gitnomic.views import changes


@click.command()
@context.json_option
@context.author_option("Refuse it if the rules would not let this player propose it.")
@click.option("--branch", help="Preview what this git branch changes.")
@drafts.needs_option
@drafts.source_argument
def check(
    as_json: bool, name: str, branch: str | None, with_needs: bool, source: str | None
) -> None:
    """Validate the game, or preview a proposal.

    The file may hold the whole ruleset, edited. `-` reads it from standard input.
    """
    root = context.root()
    problems: list[Problem] = []
    rule_file = source is not None and _is_rule_file(root, context.beside(source) / source)
    is_of_game, config, result = (source is None or rule_file) and branch is None, Config(), Trial()
    if name and is_of_game:
        raise click.UsageError("--as goes with a proposal: give a FILE, library:NAME or --branch.")
    try:
        config = read_config(root)
    except Invalid as invalid:
        problems += invalid.problems
    try:
        with Runner() as runner:
            if is_of_game:
                problems += _check_game(root, runner)
            else:
                game = reading.current(root)
                read = drafts.offered(source, branch, game, with_needs)
                game, result, found, _ = checking.of_proposal(
                    runner, game, config, read, name, context.now()
                )
                problems += found
                if not (errors(result.problems) or as_json):
                    output.line(read[0].title, bold=True)
                    record_output.changes(changes.of_proposal(game, read[0], result), False)
    except Invalid as invalid:
        problems += invalid.problems
    if is_of_game:
        doubt = f", with {plural(len(problems), 'warning')}" if problems else ""
        output.conclude(problems, as_json, f"The game is valid{doubt}.")
    else:
        doubt = ", but code failed in the trial run" if result.faults else ""
        output.conclude(
            problems, as_json, f"The proposal is valid{doubt}.", examples=result.examples
        )


def _is_rule_file(root: Path, path: Path) -> bool:
    return path.exists() and (root / "rules").resolve() in path.resolve().parents


def _check_game(root: Path, runner: Runner) -> list[Problem]:
    rules, problems = read_rules(root)
    game = read_game(root)
    problems += runner.ask(queries.code_problems, game, rules)
    if not errors(problems):
        problems += checking.of_game(runner, reading.with_rules(root, game))
    if not rules:
        problems.append(Problem("there are no rules", "rules", 1, "Add rules/1.md.", True))
    if landing.git_folder(root):
        try:
            with opened(root):
                pass
        except Invalid as invalid:
            problems += invalid.problems
    return sorted(problems, key=lambda problem: (problem.file, problem.line))
