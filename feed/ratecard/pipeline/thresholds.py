"""Every number that a rule or a gate turns on."""

from decimal import Decimal

# Comparing
PAGE_ROUNDING_AT_MOST = Decimal("0.05")  # a page prints 0.125 as 0.13
FIXED_ORDER = ("litellm", "genai-prices", "modelsdev")  # the last resort among aggregators
DATES_ITS_CHANGES = ("genai-prices",)  # so a price that it edits in place was its own error
MOVES_REMEMBERED = 8

# Source gate
SOURCE_KEEPS_AT_LEAST = Decimal("0.8")
SOURCE_READABLE_AT_LEAST = Decimal("0.5")

# Row gates
JUMP = 3
OFF_THE_MEDIAN = 20
PEERS_NEEDED = 2
INPUT_CEILING = 160
EMBEDDING_CEILING = 5
FIRST_HAND_CEILING = 1000  # past this it is our reading of a catalog that is wrong
OFF_THE_ROW = 40  # ultrafast, long context and a region together come to about 13 times the base
CHEAPEST_WRITE = Decimal("0.6")  # of the input rate; MiniMax really charges 0.625
DAYS_TO_STAND = 7

# Feed gates
FEED_KEEPS_AT_LEAST = Decimal("0.95")
CANARIES = ("gpt-4o", "claude-sonnet-4-5", "gemini-2.5-flash")
