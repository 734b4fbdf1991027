"""`invite`."""

from contextlib import closing

import click

from gitnomic.cli import context, output
from gitnomic.formats.text import plural
from gitnomic.live import address as addresses
from gitnomic.live.access import Access
from gitnomic.live.grants import Moment
from gitnomic.model.config import owner_of
from gitnomic.store.files import read_config
from gitnomic.store.store import read_game


@click.command()
@click.argument("name")
@click.option("--token", "as_token", is_flag=True, help="Print only a token, for a script.")
@click.option("--revoke", is_flag=True, help="End all their links, sessions and tokens.")
@click.option("--url", metavar="PUBLIC", help="By default, where the game was last hosted.")
def invite(name: str, as_token: bool, revoke: bool, url: str | None) -> None:
    """Print a link that signs in a player, a newcomer or the referee, once."""
    if as_token and revoke:
        raise click.UsageError("Give --token or --revoke, not both.")
    root = context.root()
    config, game = read_config(root), read_game(root)
    with closing(Access(root)) as access:
        owner = owner_of(config.forge.repo) or access.noted("owner")
        moment = Moment(game, config, owner)
        if revoke:
            ended = plural(access.revoke(name, moment), "sign-in")
            return output.line(f"Ended {ended} of {name}, counting links, sessions and tokens.")
        grant = access.grant_for(name, moment)
        if as_token:
            return output.line(access.session(grant))
        usual = access.noted("address") or f"http://{addresses.LOOPBACK[0]}:{addresses.PORT}/"
        top = addresses.public_url(url) if url else usual
        output.line(addresses.sign_in_link(top, access.link(grant)))
    what = "signs in as" if game.seat(name) or not grant.browser else "lets a newcomer join as"
    return output.hint(f"It {what} {grant.name}, once, within 7 days. Send it to them alone.", True)
