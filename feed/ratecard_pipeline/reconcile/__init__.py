"""Stage 2: from all sources' claims to rows and their history."""
