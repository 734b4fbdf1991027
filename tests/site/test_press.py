"""The press against `publish`."""

import pytest

from gitnomic.site.page import Page
from gitnomic.site.plugin import MARKER
from gitnomic.site.press import Press
from gitnomic.store import log
from tests.support.sites import Site


def differences(press, site):
    """The published files that the press does not give byte for byte."""
    published = site.files()
    del published[MARKER]
    assert press.around(press.missing(), "/") == published.pop("404.html")
    return [name for name, data in published.items() if printed(press, name) != data]


def printed(press, name):
    found = press.at(name.removesuffix("index.html"))
    return press.around(found) if isinstance(found, Page) else found and found.data


@pytest.mark.sweep
def test_the_press_follows_a_game_out_of_the_lobby(new_game, runner):
    table = new_game(start=None)
    table.save()
    press = Press(table.root, runner)
    assert differences(press, Site.of(table)) == []
    table.do("ref", "/start")
    table.vote_through(table.propose(table["state.turn"], "## Set M-1 lead = 8"))
    table.save()
    press.follow(log.since(table.root, 0))
    assert differences(press, Site.of(table)) == []
