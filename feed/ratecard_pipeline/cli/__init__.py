"""The commands that need the pipeline, and what they print."""
