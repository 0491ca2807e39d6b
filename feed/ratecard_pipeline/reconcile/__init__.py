"""From the store to the feed, as a pure function. docs/rules.md gives the five rules."""
