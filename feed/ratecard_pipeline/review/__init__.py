"""Stage 4: what a person decides."""
