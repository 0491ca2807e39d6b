"""From observations to a gated feed. Nothing here reads the network or the clock."""
