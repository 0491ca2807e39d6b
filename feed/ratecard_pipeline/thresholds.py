"""Every number that a rule turns on. What counts as a plausible price is in plausible.py."""

from decimal import Decimal

CURRENT_DAYS = 45  # a source that was read this recently is current

# Rule 2: how long a change waits
SMALL = 3
SLIP = Decimal("9.5")  # just under a misplaced decimal point
SHORT_WAIT_DAYS = 3
WEEK = 7

# Rule 3: when a whole reading is doubted
MANY_ROWS = 5
CONTRADICTS = Decimal("0.3")  # of the published rows that it lists, a week after its last reading
CONTRADICTS_AFTER_A_GAP = Decimal("0.7")
KEEPS_AT_LEAST = Decimal("0.8")
NEARLY_ALL = Decimal("0.8")

# Rule 5: how long a mistake or a lagging source may last
TAKEN_BACK_DAYS = 30

# Feed gates
FEED_KEEPS_AT_LEAST = Decimal("0.95")
CANARIES = ("gpt-4o", "gpt-5.4", "claude-sonnet-4-5", "claude-sonnet-5", "gemini-2.5-flash")
