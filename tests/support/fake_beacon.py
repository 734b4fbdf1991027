"""A drand beacon on loopback, signing with a key of its own."""

import time

import msgspec
from py_arkworks_bls12381 import G2Point, Scalar

from gitnomic.beacon.rounds import due, message
from gitnomic.model.config import BeaconConfig
from tests.support.loopback import Loopback, Reply


class FakeBeacon(Loopback):
    """It withholds a round until `clock()` reaches it, and every round while `down`."""

    def __init__(self, clock=time.time, secret=123456789, patience=0):
        super().__init__()
        self.clock = clock
        self.down = False
        self.secret = Scalar(secret)
        key = bytes((G2Point() * self.secret).to_compressed_bytes()).hex()
        self.config = BeaconConfig((self.url,), "ab" * 32, key, 1_600_000_000, 1, 1, patience)

    @property
    def settings(self):
        """For nomic.toml."""
        return {f"beacon.{name}": value for name, value in msgspec.to_builtins(self.config).items()}

    def sign(self, number):
        return bytes((message(number) * self.secret).to_compressed_bytes()).hex()

    def answer(self, request):
        place, _, number = request.path.rpartition("/")
        if self.down:
            return Reply(503)
        if place != f"/{self.config.chain}/public":
            return Reply(404)
        if due(self.config, int(number)) > self.clock():
            return Reply(425)
        return Reply(200, {"round": int(number), "signature": self.sign(int(number))})
