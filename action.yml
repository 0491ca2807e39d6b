name: Update pinned prices
description: Open a pull request when a price in a file made by `ratecard pin` has moved.

inputs:
  file:
    description: The pinned file.
    default: ratecard.pin.json
  feed:
    description: The feed's URL. By default, the one that the pinned file names.
    default: ""
  branch:
    description: The pull request's branch. Give each pinned file its own.
    default: ratecard/pin
  shutdown-within:
    description: Also fail the job if a pinned model is shut down within this many days.
    default: ""
  token:
    description: Needs write access to contents and pull requests.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: install
      shell: bash
      # On some runners the default Python is older than Ratecard needs.
      run: pipx install --python 3.12 --fetch-missing-python "$GITHUB_ACTION_PATH"
    - name: Compare, and open the pull request
      shell: bash
      env:
        FILE: ${{ inputs.file }}
        FEED: ${{ inputs.feed }}
        BRANCH: ${{ inputs.branch }}
        DAYS: ${{ inputs.shutdown-within }}
        GH_TOKEN: ${{ inputs.token }}
        GH_REPO: ${{ github.repository }}
      run: ratecard workflow propose-pin --feed "$FEED" --branch "$BRANCH" --shutdown-within "$DAYS" -- "$FILE"
