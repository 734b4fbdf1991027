"""Finding the rules in a text, however it is laid out."""
