"""What the pipeline remembers between builds."""
