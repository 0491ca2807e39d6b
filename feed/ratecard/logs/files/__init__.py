"""Taking a file apart into rows, whatever they mean."""
