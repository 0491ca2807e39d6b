name: update

on:
  schedule:
    - cron: "37 5 * * *" # runs on the hour are the first to be dropped
  workflow_dispatch:

permissions: {}

concurrency:
  group: update

env:
  STORE: stores/${{ github.repository_owner }} # upstream never writes a fork's folder
  RATECARD_AUTO_MERGE: ${{ vars.RATECARD_AUTO_MERGE }}
  GH_REPO: ${{ github.repository }} # in a fork, gh must not turn to the parent

jobs:
  update:
    name: update
    if: github.ref_name == 'main'
    runs-on: ubuntu-24.04
    timeout-minutes: 50
    permissions:
      contents: write # push the captures, the rolling branch and main
      pull-requests: write # open and rewrite the pull request
      issues: write # list the open questions
      actions: write # start publish, which this token's own pushes do not
      pages: read # learn the live feed's address
    steps:
      # The log shows a step's variables before it runs, and hides only secrets.
      - name: Refuse a password or query in a variable
        if: contains(vars.RATECARD_BUILD_ARGS, '@') || contains(vars.RATECARD_BUILD_ARGS, '?')
        run: |
          echo "::error::RATECARD_BUILD_ARGS holds a URL's password or query. Make it a secret, and delete the variable."
          exit 1
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0
          filter: blob:none # so the kept captures are not downloaded
      - id: install
        run: pipx install .
      - name: Continue from the open pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: ratecard workflow resume "$STORE"
      - name: Fetch, reconcile and gate
        env:
          RATECARD_BUILD_ARGS: ${{ secrets.RATECARD_BUILD_ARGS || vars.RATECARD_BUILD_ARGS }}
        run: ratecard workflow build "$STORE" "$RUNNER_TEMP/captures"
      - name: Keep the captures, before any feed names them
        env:
          GH_TOKEN: ${{ github.token }}
        run: ratecard workflow keep "$RUNNER_TEMP/captures"
      - name: Open the pull request, or merge
        env:
          GH_TOKEN: ${{ github.token }}
        run: ratecard workflow propose "$STORE"
      - name: Keep the issue of open questions current
        env:
          GH_TOKEN: ${{ github.token }}
        run: ratecard workflow ask "$STORE"
      - name: Fail if something needs the operator
        env:
          GH_TOKEN: ${{ github.token }}
        run: ratecard workflow check "$STORE"
