"""`play`."""

from pathlib import Path

import click

from gitnomic.cli import context, output, record_output
from gitnomic.formats.text import plural
from gitnomic.formats.transcript import Expect, Remark, Say, TranscriptLine
from gitnomic.play import transcripts
from gitnomic.play.table import stored_table


@click.command()
@click.option("--quiet", "-q", is_flag=True, help="Print only what goes wrong.")
@context.json_option
@click.argument("transcript", shell_complete=context.complete_file)
def play(transcript: str, quiet: bool, as_json: bool) -> None:
    """Run a transcript: one `NAME: /command` a line."""
    path = context.beside(transcript) / transcript
    commands, expectations = tell_transcript(context.root(), path, transcript, quiet or as_json)
    if as_json:
        output.json({"commands": commands, "expectations": expectations})
    elif not quiet:
        held = "1 expectation holds" if expectations == 1 else f"{expectations} expectations hold"
        output.line(f"\nPlayed {plural(commands, 'command')}; {held}.", fg="green")


def tell_transcript(root: Path, path: Path, name: str, quiet: bool = False) -> tuple[int, int]:
    """Plays a transcript and tells it as it goes. Returns its commands and expectations."""
    commands = expectations = 0
    with stored_table(root, context.now) as table, output.progress("Lines") as reached:
        for entry, outcome in transcripts.play_file(table, path, name):
            commands += isinstance(entry, Say)
            expectations += isinstance(entry, Expect)
            records = outcome.records if outcome else []
            if quiet:
                reached(entry.line)
                output.problems(fault.problem for record in records for fault in record.faults)
                continue
            echo(entry)
            for record in records:
                if record.refusal:
                    output.line(f"Refused, as expected: {record.refusal}")
                else:
                    record_output.record(record)
    return commands, expectations


def echo(entry: TranscriptLine) -> None:
    """Shows a command or a remark, ahead of what comes of it."""
    if isinstance(entry, Say):
        output.line(f"{entry.name}: {entry.text}", bold=True)
    elif isinstance(entry, Remark) and entry.text:
        output.line(f"# {entry.text}", fg="cyan")
