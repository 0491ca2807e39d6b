"""What every source shares: the contract, the HTTP client and the reading helpers."""
