"""The order in which a channel's queue is played."""

from types import SimpleNamespace

from gitnomic.chat.service import Heard
from gitnomic.live.chat.notebook import Hearing
from gitnomic.live.chat.station import Station


def test_within_one_instant_messages_go_by_position_and_ahead_of_taps():
    def nothing(*given):
        pass

    service = SimpleNamespace(position_at=int)
    station = Station(service, Hearing(0, 0), nothing, nothing, nothing, now=lambda: 10)
    for heard in (
        Heard("slash", "U1", 5, "tap", key="k"),
        Heard("said", "U1", 5, "second", position=2),
        Heard("said", "U1", 5, "first", position=1),
        Heard("press", "U1", 4, "earlier", key="j"),
    ):
        station.hear(heard)
    played = []
    while heard := station.first():
        played.append(heard.text)
        station.finish(heard, is_talk=False)
    assert played == ["earlier", "first", "second", "tap"]
