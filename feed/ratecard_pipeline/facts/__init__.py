"""From what sources state of models to facts.json. docs/format.md has the rules."""
