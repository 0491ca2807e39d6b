name: publish

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

# A waiting run may be replaced by a newer one; a running one is never cancelled.
concurrency:
  group: publish

env:
  STORE: stores/${{ github.repository_owner }}
  GH_REPO: ${{ github.repository }} # in a fork, gh must not turn to the parent

jobs:
  release:
    name: release
    if: github.ref_name == 'main'
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write # create the release
      pages: read # learn the site's address
      pull-requests: read # learn whether a store should exist
      actions: write # start update
      id-token: write # sign the attestation
      attestations: write # store it
    outputs:
      sha256: ${{ steps.merged.outputs.sha256 }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: install
        run: pipx install .
      # Only a saving: every file in it is checked against the releases' hashes.
      - uses: actions/cache@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
        with:
          path: public/snapshots
          key: snapshots-${{ github.run_id }}
          restore-keys: snapshots-
      - name: Build the folder from the merged store
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          site=$(ratecard workflow prepare public "$STORE")
          ratecard build --offline --store "$STORE" --out public --url "$site"
      - id: merged
        name: Refuse prices that were never merged
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if git diff --stat --exit-code -- "$STORE"/*.json; then
            echo "sha256=$(sha256sum public/prices.json | cut -c1-64)" >> "$GITHUB_OUTPUT"
          elif [[ $GITHUB_EVENT_NAME == push ]]; then
            echo "::notice::A correction or a rule changed the feed. The update workflow will propose it."
            gh workflow run update.yml --ref main
          else
            echo "::error::A correction or a rule changed without a rebuild. Run the update workflow."
            exit 1
          fi
      - id: attest
        if: steps.merged.outputs.sha256
        uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-path: |
            public/prices.json
            public/history.json
            public/unit-prices.json
            public/unit-history.json
            public/facts.json
            public/billing-rules.json
            public/SHA256SUMS
      - name: Release the snapshot, if it is new
        if: steps.merged.outputs.sha256
        env:
          GH_TOKEN: ${{ github.token }}
          BUNDLE: ${{ steps.attest.outputs.bundle-path }}
        run: |
          cp "$BUNDLE" public/attestation.sigstore.json
          ratecard workflow release public
      - if: steps.merged.outputs.sha256
        uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          path: public

  deploy:
    name: deploy
    needs: release
    if: needs.release.outputs.sha256
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      pages: write # deploy
      id-token: write # prove to Pages where the deploy comes from
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
      - name: Check the live file's hash
        env:
          SITE: ${{ steps.pages.outputs.page_url }}
          SHA256: ${{ needs.release.outputs.sha256 }}
        # Pages may serve the old file for ten minutes.
        run: |
          for _ in {1..24}; do
            live=$(curl -fsSL --max-time 30 "${SITE%/}/prices.json" | sha256sum) || true
            [[ $live == "$SHA256 "* ]] && exit 0
            sleep 30
          done
          echo "::error::The live prices.json is not the one that was deployed."
          exit 1
