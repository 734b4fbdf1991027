"""The `gitnomic` command: finds the subcommand, and turns every failure into an exit status."""

import atexit
import gc
import os
import sys
from importlib import import_module
from pathlib import Path

import click

from gitnomic import __version__
from gitnomic.cli import output
from gitnomic.model.problem import Invalid, Problem, Unavailable, suggest
from gitnomic.sandbox.forking import forking

# The module that holds each command. Only the one in use is imported, which keeps start-up short.
COMMANDS = {
    "init": "init",
    "demo": "demo",
    "do": "playing",
    "propose": "propose",
    "vote": "playing",
    "play": "transcript",
    "status": "status",
    "rules": "rules",
    "proposals": "proposals",
    "tally": "proposals",
    "polls": "polls",
    "library": "library",
    "seal": "seal",
    "show": "show",
    "digest": "digest",
    "check": "checking",
    "try": "trying",
    "verify": "verify",
    "restore": "mending",
    "accept": "mending",
    "publish": "site",
    "serve": "site",
    "host": "live",
    "invite": "invite",
    "connect": "chat",
    "import": "imports",
    "sync": "sync",
    "setup": "hosting",
    "doctor": "hosting",
    "upgrade": "upgrade",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = cmd_name.casefold()
        if name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            hint = suggest(name, COMMANDS, "A move in the game goes through `gitnomic do`.")
            raise click.UsageError(f"There is no command {cmd_name}. {hint}", ctx)
        members = vars(import_module(f"gitnomic.cli.{COMMANDS[name]}")).values()
        return next(m for m in members if isinstance(m, click.Command) and m.name == name)

    def invoke(self, ctx: click.Context) -> object:
        try:
            with forking():
                return super().invoke(ctx)
        except Invalid as invalid:
            output.problems(invalid.problems)
            ctx.exit(1)
        except Unavailable as failure:
            output.problems([Problem(str(failure), hint=failure.hint)])
            ctx.exit(3)
        except BrokenPipeError:
            raise
        except (OSError, MemoryError) as failure:
            hint = "Nothing is half done. Mend the cause, and run the command again."
            output.problems([Problem(str(failure) or "the machine is out of memory", hint=hint)])
            ctx.exit(3)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C",
    "folder",
    type=click.Path(path_type=Path, file_okay=False),
    default=".",
    metavar="DIR",
    help="The game's folder.",
)
@click.version_option(__version__, prog_name="gitnomic")
@click.pass_context
def cli(ctx: click.Context, folder: Path) -> None:
    """Nomic in a git repository. Try `gitnomic demo`, or begin with `gitnomic init DIR`."""
    ctx.obj = folder


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Such a locale cannot spell a player's name in an argument, or a rule's in a path.
        os.execve(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]], os.environ)
    for stream in (sys.stdout, sys.stderr):
        # A terminal that lacks a player's letters should show a mark, not end the command.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    # Imports make many objects and no garbage, and a short command would spend a tenth of its
    # time looking for some.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    cli(prog_name="gitnomic")
