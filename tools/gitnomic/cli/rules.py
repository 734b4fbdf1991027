"""`rules`."""

import click

from gitnomic.cli import context, output
from gitnomic.engine import books
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.rule import Rule
from gitnomic.play import reading
from gitnomic.views import json_output, rulebook, tables


@click.command()
@context.json_option
@click.option("--code", is_flag=True, help="Show each rule's code too.")
@click.argument("name", required=False, metavar="[RULE]")
def rules(as_json: bool, code: bool, name: str | None) -> None:
    """Show the rules, or one of them."""
    game = reading.with_rules(context.root(), context.game())
    try:
        found = [books.find_rule(game.rules, name)] if name else books.in_reading_order(game.rules)
    except books.NoSuchRule as missing:
        raise Invalid(Problem(missing.args[0], hint=missing.args[1])) from None
    if as_json:
        output.json([json_output.rule(rule, game) for rule in found])
        return
    for rule in found:
        _rule(game, rule, code)


def _rule(game: Game, rule: Rule, code: bool) -> None:
    output.heading(f"{rule.ref}  {rule.title}")
    marks = rulebook.marks_of(rule, game)
    marks += [f"{name} = {tables.cell(value)}" for name, value in rule.settings.items()]
    output.line(" · ".join(marks), dim=True)
    output.line(rule.text)
    for block in rule.code if code else ():
        output.line(f"\n{block.text.rstrip()}", fg="cyan")
