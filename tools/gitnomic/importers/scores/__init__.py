"""A table of scores, as opening balances."""
