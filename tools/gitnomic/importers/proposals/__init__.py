"""A mailing list's digest, as proposal files."""
