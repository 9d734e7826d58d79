# Copy to .github/workflows/. A short run from the nightly's corpus, with a fixed seed.
name: metafuzz
on: pull_request
permissions:
  contents: read
env:
  SOURCE: ${{ vars.METAFUZZ_SOURCE || '.' }}
  # Add the same flags as in the nightly.
  FLAGS: --time 2m --seed 1

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/metafuzz
        with:
          source: ${{ env.SOURCE }}
      - uses: actions/cache/restore@v4
        with:
          path: metafuzz-out/corpus.case
          key: metafuzz-corpus-${{ github.run_id }}
          restore-keys: metafuzz-corpus-
      - name: Fuzz
        run: |
          read -ra flags <<<"$FLAGS"
          metafuzz fuzz --out metafuzz-out "${flags[@]}"
      - if: ${{ !cancelled() }}
        run: cat metafuzz-out/report.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ failure() }}
        uses: actions/upload-artifact@v4
        with:
          name: metafuzz
          path: metafuzz-out
