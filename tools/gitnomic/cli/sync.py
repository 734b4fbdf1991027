"""`sync`."""

import os

import click

from gitnomic.chat import tokens
from gitnomic.cli import context, output
from gitnomic.cli.forge import Kind, forge_of, forge_options, token
from gitnomic.forges.address import administer, connect
from gitnomic.formats.text import one_line
from gitnomic.model.effects import Said
from gitnomic.model.record import Record
from gitnomic.referee.clone import Clone
from gitnomic.referee.hosting import first_run
from gitnomic.referee.hosting.host import Host
from gitnomic.referee.sync import Sync
from gitnomic.store.files import read_config


@click.command()
@click.option("--dry-run", is_flag=True, help="Say what would be done, and push and post nothing.")
@click.option(
    "--set-up",
    is_flag=True,
    help="If the game is new and was never set up, first do what this token can of `setup`.",
)
@forge_options
def sync(
    dry_run: bool, kind: Kind | None, url: str | None, repo: str | None, set_up: bool = False
) -> None:
    """Referee a hosted game: read the forge, play, push and reply."""
    root = context.root()
    where, secret = forge_of(root, kind, url, repo), token()
    environ = tokens.with_kept(read_config(root).chat, os.environ)
    run = Sync(root, connect(where, secret), secret, environ, dry_run)
    report = run.report
    try:
        if set_up and not dry_run and first_run.is_due(root) and not _is_live(run):
            host = Host(where, run.forge, administer(where, secret), secret)
            report.warnings += first_run.set_up(host, root, context.now())
        run.sync()
    finally:
        # What was pushed before a failure has still happened.
        for record in report.records:
            _tell(record)
        for deed in report.deeds:
            output.hint(f"would {deed}" if dry_run else str(deed))
        for warning in report.warnings:
            output.warning(_for_a_log(warning))
    if report.is_live:
        output.line(
            "This game is hosted live, and the server is its one referee. Nothing was done."
        )
        output.hint(
            "To hand it back to `sync`, stop the server and run `gitnomic host --hand-back`."
        )
    elif report.waiting is not None:
        output.line("What follows rolls dice, and waits for a round of the beacon.")
    elif not (report.records or report.deeds or report.pushed):
        output.line("Nothing new.")
    if dry_run:
        output.line("This was a dry run: nothing was pushed or posted.")


def _is_live(run: Sync) -> bool:
    clone = Clone(run.root, run.forge.web_url, run.token)
    clone.fetch()
    return clone.is_hosted_live()


def _tell(record: Record) -> None:
    texts = [effect.text for effect in record.effects if isinstance(effect, Said) and effect.text]
    texts += [f"{record.input.actor} is refused: {record.refusal}"] if record.refusal else []
    texts += [f"fault: {fault}" for fault in record.faults]
    for text in texts:
        output.line(f"{record.seq:>5}  {_for_a_log(text)[:300]}")


def _for_a_log(text: str) -> str:
    """A workflow obeys a line that starts with `::` or holds `##[`, so none may."""
    return one_line(text).replace("##[", "# #[")
