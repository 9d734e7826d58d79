# Copy to .github/workflows/. Fuzzes in shards, merges them, and fails on a new error.
name: metafuzz nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
concurrency: metafuzz-nightly
env:
  SOURCE: ${{ vars.METAFUZZ_SOURCE || '.' }}
  # Add your own, such as: --torch --import my_ops --ops my.* --baseline known.txt
  FLAGS: --time 30m

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/metafuzz
        with:
          source: ${{ env.SOURCE }}
      - name: Start from the last corpus
        uses: actions/cache/restore@v4
        with:
          path: metafuzz-out/corpus.case
          key: metafuzz-corpus-${{ github.run_id }}
          restore-keys: metafuzz-corpus-
      - name: Fuzz
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          read -ra flags <<<"$FLAGS"
          # Exit code 1 means findings, which the merge reports.
          metafuzz fuzz --shard "$SHARD" --out metafuzz-out "${flags[@]}" || [ $? = 1 ]
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: metafuzz-out
          retention-days: 1

  merge:
    needs: fuzz
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/metafuzz
        with:
          source: ${{ env.SOURCE }}
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: metafuzz merge shards/* --out metafuzz-out
      - if: ${{ !cancelled() }}
        run: cat metafuzz-out/report.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: metafuzz
          path: metafuzz-out
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: metafuzz-out/corpus.case
          key: metafuzz-corpus-${{ github.run_id }}
