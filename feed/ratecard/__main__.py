import sys

from ratecard.extras import needs_full_install

try:
    with needs_full_install("The ratecard command"):
        from ratecard.cli import main
except ImportError as error:
    sys.exit(f"error: {error}")

main()
