"""What a test does when something optional is not installed."""

import os

import pytest


def skip_unless_required(group, reason):
    """CI sets RATECARD_REQUIRE_<group>, so that nothing is skipped there unnoticed."""
    (pytest.fail if os.environ.get(f"RATECARD_REQUIRE_{group}") == "1" else pytest.skip)(reason)
