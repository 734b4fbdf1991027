"""`verify`."""

import os
from pathlib import Path

import click

from gitnomic.cli import context, output
from gitnomic.formats.text import plural
from gitnomic.model.problem import Invalid, Problem
from gitnomic.play.checks.verdict import Verdict
from gitnomic.play.verify import verify as replay
from gitnomic.store import state_files
from gitnomic.store.repo import Repo

_AS_SET = "auto"


@click.command()
@context.json_option
@click.option("--strict", is_flag=True, help="Fail on any difference, whichever release wrote it.")
@click.option(
    "--fresh",
    is_flag=True,
    envvar="GITNOMIC_VERIFY_FRESH",
    help="Run every record again, and neither use nor keep a memory of earlier runs.",
)
@click.option(
    "--forge",
    "kind",
    type=click.Choice([_AS_SET, "github", "gitea"], case_sensitive=False),
    is_flag=False,
    flag_value=_AS_SET,
    help="Also hold the log against the forge's comments, reviews and pushes.",
)
@click.option("--url", help="The forge's address, if not as in nomic.toml.")
@click.option("--repo", metavar="OWNER/NAME", help="The game's repository, likewise.")
def verify(
    as_json: bool,
    strict: bool = False,
    kind: str | None = None,
    url: str | None = None,
    repo: str | None = None,
    fresh: bool = False,
) -> None:
    """Replay the game, and compare the result with its log and its files."""
    root, asked = context.root(), ""
    with output.progress("Records", state_files.last_record(root)) as reached:
        try:
            verdict = replay(root, reached, remember=not fresh)
        except Invalid as invalid:
            # A log that cannot be read is a finding too, and --json must still give its object.
            verdict = Verdict(problems=list(invalid.problems))
    if (kind or url or repo) and (verdict.records or not verdict.problems):
        asked = _ask_the_forge(root, verdict, kind, url, repo)
    if strict:
        verdict.make_strict()
    unchecked = [f"not checkable: {text}" for text in verdict.unchecked]
    for text in [] if as_json else [*verdict.notes, *unchecked, *map(str, verdict.differences)]:
        output.line(text, fg="yellow")
    output.conclude(verdict.shown, as_json, _success(verdict, asked), **verdict.counts)


def _success(verdict: Verdict, asked: str) -> str:
    records = plural(verdict.records, "record")
    text = f"Verified {records} by running the rules again. The files match the log."
    if verdict.differences:
        found = plural(len(verdict.differences), "difference")
        text = f"Replayed {records}, with the {found} above. The files follow the log as it stands."
    if verdict.remembered:
        known = plural(verdict.remembered, "record")
        text += (
            f"\nThis clone had already run the first {known}. Add --fresh to run all of them now."
        )
    if asked:
        moves, doubts = plural(verdict.confirmed or 0, "move"), len(verdict.unchecked)
        text += f"\n{asked} confirms {moves}" + (f"; {doubts:,} not checkable." if doubts else ".")
    return text


def _ask_the_forge(
    root: Path, verdict: Verdict, kind: str | None, url: str | None, repo: str | None
) -> str:
    """Returns the address of the repository that was asked."""
    from gitnomic.cli.forge import Kind, forge_of, token
    from gitnomic.forges.address import connect, is_elsewhere
    from gitnomic.referee.audit.auditing import audit
    from gitnomic.referee.clone import remote_url

    kinds: dict[str | None, Kind] = {"github": "github", "gitea": "gitea"}
    where = forge_of(root, kinds.get(kind), url, repo)
    if not url and is_elsewhere(where.url, remote_url(Repo(root))):
        # The settings are the host's, who must get neither your token nor to choose the witness.
        message = "nomic.toml names another forge than the one that this was cloned from"
        raise Invalid(Problem(message, hint="Say which to ask with --url."))
    secret = token() if os.environ.get("GITNOMIC_TOKEN") or os.environ.get("GITHUB_TOKEN") else ""
    forge = connect(where, secret)
    audit(root, forge, secret, verdict, reviews_last=where.kind == "github")
    return forge.web_url
