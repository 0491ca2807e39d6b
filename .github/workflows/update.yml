name: update

on:
  schedule:
    - cron: "37 5 * * *" # runs on the hour are the first to be dropped
  workflow_dispatch:

permissions: {}

concurrency:
  group: update

env:
  STORE: feed/ratecard/data
  GH_REPO: ${{ github.repository }} # in a fork, gh must not turn to the parent

jobs:
  update:
    name: update
    if: github.ref_name == 'main'
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write # push the rolling branch, and main when nothing needs review
      pull-requests: write # open and rewrite the pull request
      actions: write # start publish, which this token's own pushes do not
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0
          filter: blob:none
      - id: install
        run: pipx install .
      - name: Continue from the open pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: ratecard workflow resume --store "$STORE"
      - name: Fetch, reconcile and gate
        env:
          BUILD_ARGS: ${{ vars.RATECARD_BUILD_ARGS }}
        run: xargs ratecard build --deadline 300 --store "$STORE" --out "$RUNNER_TEMP/public" <<< "$BUILD_ARGS"
      - name: Open the pull request, or merge
        env:
          GH_TOKEN: ${{ github.token }}
          AUTO_MERGE: ${{ vars.RATECARD_AUTO_MERGE }}
        run: ratecard workflow propose --store "$STORE" --auto-merge "${AUTO_MERGE:-never}"
      - name: Fail if a source keeps failing
        run: ratecard workflow health --store "$STORE"
