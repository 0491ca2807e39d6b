"""A copy of some rows that a user keeps, and its checks."""
