"""Taking a game to a forge, and checking that all is still well there."""
