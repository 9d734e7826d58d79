# Copy to .github/workflows/. Resumes last night's campaign in shards, merges them, and fails on a
# regression: a case that passed before and fails now.
name: metafuzz nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
concurrency: metafuzz-nightly
env:
  # Add your own, such as: --torch --import my_ops --ops my.* --baseline known.txt
  # To compare with an earlier build too: --before-python before/bin/python
  FLAGS: --time 30m

jobs:
  fuzz:
    runs-on: ubuntu-latest
    # Installing, and replaying the cases that passed, both come before --time starts.
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/metafuzz
      - name: Restore the last campaign
        uses: actions/cache/restore@v5
        with:
          path: metafuzz-out
          key: metafuzz-campaign-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: metafuzz-campaign-
      - name: Fuzz
        env:
          SHARD: ${{ strategy.job-index }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          read -ra flags <<<"$FLAGS"
          # Exit code 1 means findings, which the merge reports.
          metafuzz fuzz --shard "$SHARD/$SHARDS" --since metafuzz-out --out metafuzz-out --json \
            "${flags[@]}" >tonight.json || [ $? = 1 ]
          replayed=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["since"]["cases"])' <tonight.json)
          echo "Cases that passed before, replayed by this shard: $replayed" >>"$GITHUB_STEP_SUMMARY"
          if [ "$replayed" = 0 ]; then
            echo "::warning title=Nothing was replayed::Shard $SHARD had no earlier campaign to" \
              "compare with. This is the first night, or the cache was evicted."
          fi
          mkdir shards
          mv metafuzz-out "shards/$SHARD"
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ strategy.job-index }}
          path: shards
          overwrite: true
          retention-days: 3

  merge:
    needs: fuzz
    # Every shard holds all of last night's campaign, so one that failed takes no evidence with it.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/metafuzz
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      # The folder is new, since last night's may be of another version. Findings fail only the last
      # step, so that a red night is saved too.
      - name: Merge
        id: merge
        env:
          SHARDS_RESULT: ${{ needs.fuzz.result }}
        run: |
          code=0
          metafuzz merge shards/* --out metafuzz-out || code=$?
          [ "$code" -le 1 ] || exit "$code"
          if [ "$SHARDS_RESULT" != success ]; then
            echo "**A shard did not finish, so its ops were not checked tonight.**" >>"$GITHUB_STEP_SUMMARY"
            [ "$code" = 1 ] || code=3
          fi
          cat metafuzz-out/report.md >>"$GITHUB_STEP_SUMMARY"
          echo "code=$code" >>"$GITHUB_OUTPUT"
      - name: Save the campaign
        uses: actions/cache/save@v5
        with:
          path: metafuzz-out
          key: metafuzz-campaign-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v7
        with:
          name: metafuzz
          path: metafuzz-out
          overwrite: true
      - uses: github/codeql-action/upload-sarif@v4
        # The upload is refused in a private repository without GitHub Code Security.
        continue-on-error: true
        with:
          sarif_file: metafuzz-out/report.sarif
          category: metafuzz
      - name: Fail on a regression or an unfinished shard
        env:
          CODE: ${{ steps.merge.outputs.code }}
        run: |
          exit "$CODE"
