"""What a price, a row and an observation are. Everything else builds on this."""
