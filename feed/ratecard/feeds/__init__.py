"""Feed documents: reading, checking, sealing and writing them."""
