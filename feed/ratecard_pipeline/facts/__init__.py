"""From what sources state of models to facts.json. docs/facts.md has the rules."""
