"""`library`. It needs no game."""

import click

from gitnomic.cli import context, output
from gitnomic.model import values
from gitnomic.model.display import TablePanel
from gitnomic.play import catalogue
from gitnomic.play.catalogue import Entry
from gitnomic.play.runner import Runner
from gitnomic.store.shipped import LIBRARY


@click.command()
@context.json_option
@click.argument("name", required=False)
def library(as_json: bool, name: str | None) -> None:
    """List the ready-made proposals with their settings and commands, or show one in full."""
    with Runner() as runner:
        entries = [catalogue.entry(runner, each) for each in ([name] if name else LIBRARY)]
    if as_json:
        output.json(entries)
    elif name:
        _in_full(entries[0])
    else:
        for entry in entries:
            _in_brief(entry)
        output.hint("Read one:    gitnomic library NAME")
        output.hint("Propose one: gitnomic propose --as PLAYER library:NAME")


def _in_brief(entry: Entry) -> None:
    output.line(f"{entry.name}: {entry.title}", bold=True)
    output.line(f"  {entry.summary}")
    verbs = dict.fromkeys(_name_of(command.usage) for command in entry.commands)
    for label, names in (("Commands", verbs), ("Settings", entry.settings), ("Needs", entry.needs)):
        output.hint(f"{label}: {', '.join(names)}" if names else "")
    output.line()


def _name_of(usage: str) -> str:
    return usage if usage.startswith("/vote ") else usage.split()[0]


def _in_full(entry: Entry) -> None:
    output.line(f"{entry.name}: {entry.title}", bold=True)
    for rule in entry.rules:
        output.heading(f"It enacts the rule {rule.title}")
        output.line(rule.text.strip())
    settings = tuple((name, values.show(value)) for name, value in entry.settings.items())
    commands = tuple((command.usage, command.help) for command in entry.commands)
    tables = (
        TablePanel(("Command", "What it does"), commands),
        TablePanel(("Setting", "Value"), settings),
    )
    for table in tables:
        if table.rows:
            output.line()
            output.table(table)
    output.line()
    output.hint(f"It needs: {', '.join(entry.needs)}" if entry.needs else "")
    flag = " --with-needs" if entry.needs else ""
    output.hint(f"Propose it: gitnomic propose --as PLAYER library:{entry.name}{flag}")
    if rule_with := next((rule for rule in entry.rules if rule.settings), None):
        setting, value = next(iter(rule_with.settings.items()))
        output.hint("To change a setting, propose a file like this one:")
        output.hint(f"  ## Include library:{entry.name}")
        output.hint(f'  ## Set "{rule_with.title}" {setting} = {values.show(value)}')
