"""Another game's ruleset, as rule files."""
