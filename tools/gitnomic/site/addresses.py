"""Where things are, from the top of the site and on the forge."""

import re
from urllib.parse import quote, urlsplit

from markupsafe import Markup

from gitnomic.model.config import ForgeConfig
from gitnomic.store.repo import MAIN

# Stands for the way up from a page to the top of the site. Escaped text cannot spell it.
TOP = "<top>"
# How many a page holds, which settles each one's address.
EVENTS = 200
# Few addresses have anything to quote, and looking is much quicker than quoting.
_UNUSUAL = re.compile(r"[^\w./#?=~:-]", re.ASCII)


def url(address: str) -> str:
    return TOP + (quote(address, safe="/#?=~:") if _UNUSUAL.search(address) else address)


def href(address: str) -> Markup:
    return Markup(url(address))


def _folder(name: str) -> str:
    # A player or a rule may be called anything, even what the folder's own page is called.
    return name + ("~" if name.casefold() == "index.html" or name.endswith(".") else "")


def name_of(folder: str) -> str:
    """The player or the rule that has that folder."""
    name = folder.removesuffix("~")
    return name if _folder(name) == folder else folder


def rule(key: str) -> str:
    return f"rules/{_folder(key)}/"


def proposal(number: int) -> str:
    return f"proposals/{number}/"


def version(edition: int | str) -> str:
    return f"versions/{edition}/"


def changes(since: int | str) -> str:
    return f"changes/?since={since}"


def anchors(key: str) -> str:
    """How the anchors within a rule begin, on a page that has other rules too."""
    return f"rule-{key}:"


def event(place: int, seq: int) -> str:
    return f"events/page/{place // EVENTS + 1}/#record-{seq}"


def player(name: str) -> str:
    return f"players/{_folder(name)}/"


def judgement(number: int) -> str:
    return f"judgements/{number}/"


def poll(number: int) -> str:
    return f"polls/{number}/"


def past_round(number: int) -> str:
    return f"rounds/{number}/"


def repository(forge: ForgeConfig) -> str:
    """The game's page on its forge, or nothing. For GitHub the settings name the API."""
    url = forge.url.rstrip("/")
    url = url if not url or "://" in url else f"https://{url}"
    if forge.kind == "github":
        public = url in ("", "https://api.github.com")
        url = "https://github.com" if public else url.removesuffix("/api/v3")
    if not forge.repo or not url.startswith(("http://", "https://")):
        return ""
    return f"{url.removesuffix('/api/v1')}/{quote(forge.repo)}"


def pull(forge: ForgeConfig, number: int) -> str:
    base = repository(forge)
    return base and f"{base}/{'pull' if forge.kind == 'github' else 'pulls'}/{number}"


def commands(forge: ForgeConfig) -> str:
    base = repository(forge)
    return base and f"{base}/issues" + (f"/{forge.issue}" if forge.issue else "")


def new_file(forge: ForgeConfig, branch: str = MAIN) -> str:
    """The editor for a new proposal. It lacks only the file's name, and then `&value=`."""
    base = repository(forge)
    if forge.kind == "github":
        return base and f"{base}/new/{quote(branch)}?filename=proposals/"
    # Gitea would take `filename` for a folder, and no link can fill in the name. It ignores this.
    return base and f"{base}/_new/{quote(branch)}/proposals?name="


def library(forge: ForgeConfig, branch: str) -> str:
    """The ready-made proposals, in the game's own copy of the engine."""
    view = "tree" if forge.kind == "github" else "src/branch"
    return f"{repository(forge)}/{view}/{quote(branch)}/tools/gitnomic/data/library"


def mount(site_url: str) -> str:
    """The path that the site is served under."""
    return quote(urlsplit(site_url).path.rstrip("/"), safe="/%~") + "/"
