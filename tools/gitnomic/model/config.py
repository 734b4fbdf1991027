"""The host's settings: what `nomic.toml` holds."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

# The newest format of a stored game. `engine.gate` says what each one allows.
FORMAT = 2

QUICKNET_CHAIN = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
QUICKNET_KEY = (
    "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c"
    "8c4b450b6a0a6c3ac6a5776a2d1064510d1fec758c921cc22b0e17e63aaf4bcb"
    "5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
)


class ForgeConfig(Struct, frozen=True, forbid_unknown_fields=True):
    """`issue` is the number of the pinned issue for commands.

    While `live` is set, `gitnomic host` is the game's one referee, and `sync` does nothing.
    """

    kind: Literal["github", "gitea"] = "github"
    url: str = ""
    repo: str = ""
    issue: int = 0
    live: bool = False


def owner_of(repo: str) -> str:
    """From a repository's `OWNER/NAME`."""
    return repo.partition("/")[0]


class DiceConfig(Struct, frozen=True, forbid_unknown_fields=True):
    source: Literal["local", "beacon", "rehearsal"] = "local"
    seed: str = ""


class BeaconConfig(Struct, frozen=True, forbid_unknown_fields=True):
    """A drand chain with signatures on G1; quicknet unless the host says otherwise.

    `lead` is how many seconds ahead a sealed batch names its round, and `patience` how long a
    run waits for a round before leaving it to the next run.
    """

    urls: tuple[str, ...] = (
        "https://api.drand.sh",
        "https://api2.drand.sh",
        "https://drand.cloudflare.com",
    )
    chain: str = QUICKNET_CHAIN
    key: str = QUICKNET_KEY
    genesis: int = 1_692_803_367
    period: Annotated[int, Meta(ge=1)] = 3
    lead: Annotated[int, Meta(ge=1)] = 15
    patience: Annotated[int, Meta(ge=0)] = 60


class DiceSource(Struct, frozen=True, omit_defaults=True):
    """As much of the settings as decides the dice. The log notes each change of it."""

    source: Literal["local", "beacon", "rehearsal"]
    seed: str = ""
    key: str = ""
    genesis: int = 0
    period: int = 0

    @property
    def beacon(self) -> BeaconConfig:
        return BeaconConfig(key=self.key, genesis=self.genesis, period=self.period)


class ChatConfig(Struct, frozen=True, forbid_unknown_fields=True):
    """With `play`, each channel also takes commands: those after the message that `_from` names."""

    slack_channel: str = ""
    play: bool = False
    discord_channel: str = ""
    slack_from: int = 0
    discord_from: int = 0
    # The services that are only posted to, though `play` is on.
    news_only: tuple[Literal["slack", "discord"], ...] = ()

    @property
    def named(self) -> dict[str, str]:
        """The channel on each service that has one."""
        both = {"slack": self.slack_channel, "discord": self.discord_channel}
        return {name: channel for name, channel in both.items() if channel}

    @property
    def played(self) -> dict[str, str]:
        """Those where the game is played."""
        named = self.named if self.play else {}
        return {name: channel for name, channel in named.items() if name not in self.news_only}

    def start_on(self, service: str) -> int:
        return self.slack_from if service == "slack" else self.discord_from


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    # Release 0.1.0 did not require this setting.
    format: int = 1
    title: str = "Nomic"
    referee: str = ""
    joining: Literal["admit", "open"] = "admit"
    site_url: str = ""
    forge: ForgeConfig = field(default_factory=ForgeConfig)
    dice: DiceConfig = field(default_factory=DiceConfig)
    beacon: BeaconConfig = field(default_factory=BeaconConfig)
    chat: ChatConfig = field(default_factory=ChatConfig)

    @property
    def dice_source(self) -> DiceSource:
        if self.dice.source == "beacon":
            return DiceSource(
                "beacon", "", self.beacon.key, self.beacon.genesis, self.beacon.period
            )
        return DiceSource(self.dice.source, self.dice.seed if self.dice.source != "local" else "")
