#!/usr/bin/env bash
# Print a model's price with curl and jq: read_feed.sh FEED_URL MODEL_ID
set -euo pipefail

curl -fsSL --compressed "$1" | jq -r --arg id "$2" '
  .models[$id] // error("no row has the id \($id)")
  | "\($id): input \(.rates.input), output \(.rates.output // "unknown") USD per million tokens"
    + " (\(.status); \(.source), as of \(.as_of // "no stated date"))"'
