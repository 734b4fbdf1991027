"""The server of a game that is played from browsers."""
