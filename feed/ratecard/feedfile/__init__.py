"""Feed documents: reading, checking and writing them."""
