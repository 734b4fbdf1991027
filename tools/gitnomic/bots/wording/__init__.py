"""What the bot says, as letters."""
