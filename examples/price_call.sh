#!/usr/bin/env bash
# Price a call from a file that `ratecard pin --flat` wrote, with jq:
#   price_call.sh PIN MODEL '{"input": 200, "cache_read": 9000, "output": 50}' [TIER] [DAY]
# Each token is counted under one rate only, so `input` leaves out what was cached.
# jq computes in floats, so the sum is right to about 15 digits.
set -euo pipefail

jq --arg model "$2" --argjson counts "$3" --arg tier "${4:-standard}" --arg day "${5:-$(date -u +%F)}" '
  def known: . // error("no price for \($model)");
  ($counts | to_entries | map(select(.value > 0))) as $used
  | ([$used[] | select(.key | test("^(input|cache_)")).value] | add // 1) as $prompt
  | .ids[$model] as $id
  | [.prices[] | select(.id == $id and .tier == $tier and .region == "global"
      and (.from // "") <= $day and $day < (.until // "9999") and .above_tokens < $prompt)]
  | (max_by(.above_tokens) | known) as $entry
  | ([$used[] | .value * ($entry.rates[.key] | known | tonumber)] | add // 0) / 1000000
    + ($entry.per_call // "0" | tonumber)' "$1"
