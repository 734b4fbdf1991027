"""A whole edited ruleset, as the changes that lead to it from the rules in force."""
