"""`rules`, `proposals`, `tally` and `show`."""

import click

from gitnomic.cli import context, output, telling
from gitnomic.engine import books, queries, trial
from gitnomic.model.display import Table, View
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Problem, suggest
from gitnomic.model.proposal import Proposal
from gitnomic.model.rule import Rule
from gitnomic.play import reading
from gitnomic.play.runner import Runner
from gitnomic.store.files import read_config
from gitnomic.store.store import read_game
from gitnomic.views import documents, narration, tables


def _game() -> Game:
    read_config(context.root())
    return read_game(context.root())


@click.command()
@context.json_option
@click.option("--code", is_flag=True, help="Show each rule's code too.")
@click.argument("name", required=False, metavar="[RULE]")
def rules(as_json: bool, code: bool, name: str | None) -> None:
    """Show the rules, or one of them."""
    game = reading.with_rules(context.root(), _game())
    try:
        found = [books.find_rule(game.rules, name)] if name else books.in_reading_order(game.rules)
    except books.NoSuchRule as missing:
        raise Invalid(Problem(missing.args[0], hint=missing.args[1])) from None
    if as_json:
        output.json([documents.rule(rule) for rule in found])
        return
    for rule in found:
        _rule(rule, code)


def _rule(rule: Rule, code: bool) -> None:
    output.heading(f"{rule.ref}  {rule.title}")
    marks = ["mutable" if rule.mutable else "immutable", documents.enforcement(rule)]
    marks += [f"revision {rule.revision}"] if rule.revision else []
    marks += [f"{name} = {tables.cell(value)}" for name, value in rule.settings.items()]
    output.line(" · ".join(marks), dim=True)
    output.line(rule.text)
    for block in rule.code if code else ():
        output.line(f"\n{block.text.rstrip()}", fg="cyan")


@click.command()
@context.json_option
@click.option("--open", "only_open", is_flag=True, help="Leave out the decided ones.")
@click.argument("number", type=int, required=False, metavar="[N]")
def proposals(as_json: bool, only_open: bool, number: int | None) -> None:
    """List the proposals by number, or show what one of them changes."""
    game = _game()
    if number is not None:
        _proposal(game, reading.proposal_numbered(context.root(), game, number), as_json)
        return
    found = (
        list(game.proposals.values()) if only_open else reading.all_proposals(context.root(), game)
    )
    if as_json:
        output.json([documents.proposal(proposal) for proposal in found])
    elif found:
        rows = tuple((p.label, p.title, p.author, p.status, narration.count(p)) for p in found)
        output.table(Table(("Proposal", "Title", "Author", "Status", "Votes"), rows))
    else:
        output.line("There are none.")
        output.hint("Make one with: gitnomic propose --as NAME FILE")


def _proposal(game: Game, proposal: Proposal, as_json: bool) -> None:
    if as_json:
        output.json([documents.proposal(proposal)])
        return
    draft = proposal.draft
    output.line(f"Proposal {proposal.label} by {proposal.author}: {proposal.status}\n", bold=True)
    output.line(draft.text.strip() or draft.title)
    if proposal.status == "open":
        with Runner() as runner:
            result = runner.ask(trial.trial, game, draft, proposal.author, proposal.number)
        telling.trial(game, draft, result)
        output.problems(result.problems)
        telling.standing(proposal)


@click.command()
@context.json_option
@click.argument("number", type=int)
def tally(as_json: bool, number: int) -> None:
    """Show who counted on a proposal, who did not and why, and the rule that decides."""
    game = _game()
    proposal = reading.proposal_numbered(context.root(), game, number)
    ballots = tables.ballots(game, proposal)
    if as_json:
        rows = [dict(zip(("player", "vote", "note"), row, strict=True)) for row in ballots.rows]
        output.json({**documents.proposal(proposal), "ballots": rows})
        return
    output.line(f"Proposal {proposal.label} by {proposal.author}: {proposal.title}\n", bold=True)
    output.table(ballots)
    standing = proposal.standing
    cited = f"Rule {standing.rule}: " if standing.rule else ""
    output.line(f"\n{cited}{standing.reason}".rstrip())
    if proposal.status == "open":
        telling.standing(proposal)
    else:
        output.line(f"Result: {proposal.status}, with {narration.count(proposal)}.", bold=True)


@click.command()
@context.json_option
@click.argument("name", required=False, metavar="[VIEW | PLAYER]")
def show(as_json: bool, name: str | None) -> None:
    """Draw the views that the rules define: all of them, one, or a player's."""
    game = _game()
    with Runner() as runner:
        views = runner.ask(queries.views, game)
    covered = {path for view in views for path in view.covers}
    seat = game.seat(name or "")
    rest = tables.uncovered(game.state, "state", covered)
    if seat:
        views = [view for view in views if view.player == seat.name]
        rest = tables.uncovered(game.players.get(seat.name, {}), "players.*", covered)
    elif name:
        titles = {view.title for view in views}
        views = [view for view in views if name.casefold() in view.title.casefold()]
        if not views:
            hint = suggest(
                name, [*titles, *game.roster], f"There are: {', '.join(sorted(titles))}."
            )
            raise Invalid(Problem(f"there is no view or player called {name}", hint=hint))
    else:
        views = [view for view in views if not view.player]
    if rest.rows and (seat or not name):
        views.append(View("Other state", "", (rest,)))
    if as_json:
        output.json(views)
        return
    if not views:
        output.line("There is nothing to show yet.")
    for view in views:
        output.heading(f"{view.title} of {view.player}" if view.player else view.title)
        if view.error:
            output.problems([Problem(f"this view fails: {view.error}")])
        for panel in view.panels:
            output.panel(panel)
