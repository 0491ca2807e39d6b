"""Usage logs: reading their records, and pricing them all."""
