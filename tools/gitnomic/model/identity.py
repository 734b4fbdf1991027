"""Who speaks, as the service that they speak through knows them."""

from msgspec import Struct

FORGE = "forge"
CHATS = ("slack", "discord")
PROVIDERS = (FORGE, *CHATS, "browser")


def key_of(provider: str, lasting_id: str) -> str:
    """How a seat keeps an identity: `slack:U012AB`."""
    return f"{provider}:{lasting_id}" if lasting_id else ""


def provider_of(key: str) -> str:
    return key.partition(":")[0]


class Identity(Struct, frozen=True):
    """`id` is the provider's lasting one. `name` is what it calls them today, and proves nothing.

    With no id it is someone who can write to the game's files anyway, and is taken at their word.
    """

    name: str
    provider: str = ""
    id: str = ""

    def __post_init__(self) -> None:
        # A front end that lost the id must not get the trust of the command line.
        if bool(self.provider) != bool(self.id) or self.provider not in ("", *PROVIDERS):
            raise ValueError(f"an identity has an id and a provider: {', '.join(PROVIDERS)}")

    @property
    def key(self) -> str:
        return key_of(self.provider, self.id)
