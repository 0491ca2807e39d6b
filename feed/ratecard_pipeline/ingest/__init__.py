"""From a capture's findings to one claim for each row. It looks at no other capture."""
