"""Play in a chat channel. Nothing here knows which service it is."""
