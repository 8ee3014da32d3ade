# Tests the workspace, benchmarks it with one job for each scheme, and reports.
#
# This file has been checked with actionlint and has never been run: GitHub Actions cannot run
# where the project is developed. So the steps only call scripts, which .ci/run also exercises
# (the benchmark's through scripts/check-workflow.sh).
name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  CARGO_TERM_COLOR: always

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
        with:
          cache: test
      - run: scripts/test.sh

  bench:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        scheme: [plain, power-sums, cft22, bcfl23, gvw15, bf11]
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
        with:
          cache: bench-${{ matrix.scheme }}
      - run: scripts/bench-shard.sh "$SCHEME" "$RUNNER_TEMP/shard"
        env:
          SCHEME: ${{ matrix.scheme }}
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.scheme }}
          path: ${{ runner.temp }}/shard/results.json
          if-no-files-found: error

  report:
    needs: bench
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
        with:
          cache: report
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards
      - name: Restore the results of earlier commits
        uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-
      - run: scripts/merge-shards.sh "$RUNNER_TEMP/shards" "$RUNNER_TEMP/history" "$RUNNER_TEMP/report"
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: ${{ runner.temp }}/report
          if-no-files-found: error
      - run: scripts/job-summary.sh "$RUNNER_TEMP/report" >> "$GITHUB_STEP_SUMMARY"
      - name: Keep this commit's results
        if: github.ref == 'refs/heads/main'
        uses: actions/cache/save@v4
        with:
          path: ${{ runner.temp }}/history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
