"""Stand-ins for a Slack workspace and a Discord server, which tests drive in the same way."""
