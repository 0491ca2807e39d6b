"""Stage 3: the checks that keep a doubtful rate, row or feed from being published."""
