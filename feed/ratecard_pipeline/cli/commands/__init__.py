"""One module per command or group, each with a Typer `app`.

All are imported for every command, so each imports what is slow to load inside its functions.
"""
