# Copy to .github/workflows/. Replays the cases that passed in the nightly's campaign, searches
# briefly with a fixed seed, and fails on a regression.
name: metafuzz
on: pull_request
permissions:
  contents: read
env:
  # Add the same backends, ops and baseline as in the nightly.
  # To compare with a build of the base branch too: --before-python before/bin/python
  FLAGS: --time 2m --seed 1

jobs:
  fuzz:
    runs-on: ubuntu-latest
    # One job replays the cases of all the nightly's shards before --time starts.
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/metafuzz
      - name: Restore the nightly's campaign
        uses: actions/cache/restore@v5
        with:
          path: metafuzz-out
          key: metafuzz-campaign-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: metafuzz-campaign-
      - name: Fuzz
        run: |
          read -ra flags <<<"$FLAGS"
          # The campaign moves aside so that the reports cover this run alone.
          if [ -d metafuzz-out ]; then
            since=$RUNNER_TEMP/nightly
            mv metafuzz-out "$since"
          else
            since=metafuzz-out
            echo "::warning title=Nothing was replayed::The cache holds no nightly campaign to compare with."
          fi
          code=0
          metafuzz fuzz --since "$since" --out metafuzz-out "${flags[@]}" || code=$?
          [ "$code" -gt 1 ] || cat metafuzz-out/report.md >>"$GITHUB_STEP_SUMMARY"
          exit "$code"
      - if: ${{ failure() }}
        uses: actions/upload-artifact@v7
        with:
          name: metafuzz
          path: metafuzz-out
          overwrite: true
