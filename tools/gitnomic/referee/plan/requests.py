"""Commands from a live server, which join an agenda only to be sealed for the beacon."""

from gitnomic.play.messages import Request
from gitnomic.referee.events import RequestSent
from gitnomic.referee.plan.planner import Planner


def play(planner: Planner, sent: RequestSent) -> None:
    """The forge is owed no reply, since the server reads the answer from the log."""
    request = Request(
        sent.sender,
        sent.text,
        sent.attachment,
        sent.origin,
        sent.time,
        sent.about,
        sent.overheard,
        sent.withheld,
    )
    if planner.table.heeds(request):
        planner.table.play(request)
