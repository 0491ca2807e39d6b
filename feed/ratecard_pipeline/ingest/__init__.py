"""Stage 1: from a capture's findings to one claim per source and row."""
