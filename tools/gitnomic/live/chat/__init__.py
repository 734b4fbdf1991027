"""The bots of a live server."""
