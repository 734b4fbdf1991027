"""What the referee writes on a forge, as Markdown."""
