"""The parts of `courier`: a referee that shares its checkout with a live server."""
