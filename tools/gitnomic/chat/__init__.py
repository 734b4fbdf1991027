"""Slack and Discord: posting to them, and all that a bot says and hears there."""
