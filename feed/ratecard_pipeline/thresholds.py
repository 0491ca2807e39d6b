"""Every number that a rule or a gate turns on. A fee's or a unit's bounds are in model/rates.py."""

from decimal import Decimal

# Comparing
PAGE_ROUNDING_AT_MOST = Decimal("0.05")  # a page prints 0.125 as 0.13
MOVES_REMEMBERED = 8

# Days
DAYS_TO_STAND = 7
OUTAGE_GRACE_DAYS = 2  # a source read this shortly before a move counts as read since
FIRST_HAND_FRESH_DAYS = 14  # later, an aggregator's first listing is the newer word
TAKEN_BACK_DAYS = 14
HOST_REPAIR_DAYS = 90  # hosts reprice often, so an older price may have been right at first

# Source gates
SOURCE_KEEPS_AT_LEAST = Decimal("0.8")
SOURCE_READABLE_AT_LEAST = Decimal("0.5")
MANY_ROWS = 5
RATE_LOST_FROM = Decimal("0.9")  # of the rows that had it
RENAMED_SHARE = Decimal("0.8")  # of a seller's models, which turn up under a new name
FIRST_READ_CONTRADICTS = Decimal("0.5")  # of the published rows that it lists

# Moves. Past model.compare.UNIT_SLIP, none releases itself.
JUMP = 3
BACKED_JUMP = Decimal("9.5")  # with first-hand word or a date; just under a misplaced point

# Plausible prices, in USD per million tokens
PEERS_NEEDED = 2
INPUT_CEILING = 160
OUTPUT_CEILING = 1000
EMBEDDING_CEILING = 5
FIRST_HAND_CEILING = 1000  # past this it is our reading of a catalog that is wrong
PAIR_APART_AT_MOST = 1000
TYPICAL_INPUT = Decimal(1)
OFF_THE_ROW = 40  # ultrafast, long context and a region together come to about 13 times the base

# Plausible multiples of the input rate. Some batch tiers keep the standard read price, which may
# pass their halved input. A write far below input is a storage fee under the wrong name.
READ_MULTIPLES = (Decimal("0.002"), Decimal(2))
WRITE_MULTIPLES = (Decimal("0.6"), Decimal(4))
OTHER_MULTIPLES = (Decimal("0.02"), Decimal(400))

# Feed gates
FEED_KEEPS_AT_LEAST = Decimal("0.95")
CANARIES = ("gpt-4o", "claude-sonnet-4-5", "gemini-2.5-flash")
