"""Putting the game's pages and files into the site's folder."""

import os
from collections.abc import Callable

from gitnomic.site import contents, workers
from gitnomic.site.casing import Casing
from gitnomic.site.page import Page
from gitnomic.site.routes import Job
from gitnomic.site.source import Source

# Naming a size saves asking the system about each file.
_BUFFER = 8192


def write_site(source: Source, casing: Casing, folder: str, reached: Callable[[int], None]) -> None:
    def do(job: Job) -> None:
        for item in job():
            if isinstance(item, Page):
                write(folder, f"{item.address}index.html", casing.around(casing.welcoming(item)))
            else:
                write(folder, item.address, item.data)

    write(folder, casing.script.address, casing.script.data)
    jobs = contents.jobs(source)
    workers.share(jobs, do, workers.processes_for(len(jobs)), reached)


def write(folder: str, address: str, data: bytes) -> None:
    """It goes without pathlib, which would take as long as the writing does."""
    # A browser asks for an address in UTF-8, whatever the locale here.
    path = f"{folder}/{os.fsdecode(address.encode())}"
    parent = path.rpartition("/")[0]
    try:
        # Nearly every page has a new folder in one that exists.
        os.mkdir(parent)  # noqa: PTH102
    except OSError:
        os.makedirs(parent, exist_ok=True)  # noqa: PTH103
    with open(path, "wb", _BUFFER) as file:  # noqa: PTH123
        file.write(data)
