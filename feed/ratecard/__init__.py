"""Ratecard: dated, sourced prices for LLM APIs."""
