# Tests the workspace, benchmarks it in parts, counts its instructions, and publishes the report.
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
        # The headline compares schemes, so all of it runs on one machine.
        part: [headline, plain, power-sums, cft22, bcfl23, gvw15, sumcheck, bf11]
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
        with:
          cache: bench-${{ matrix.part }}
      - run: scripts/bench-shard.sh "$PART" "$RUNNER_TEMP/shard" --beside-headline
        env:
          PART: ${{ matrix.part }}
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.part }}
          path: ${{ runner.temp }}/shard/results.json
          if-no-files-found: error
          overwrite: true

  instructions:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      # The same code on every runner: one compiler, and a FLINT that is not tuned to the CPU.
      RUSTUP_TOOLCHAIN: "1.95"
      CFLAGS: -O2
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
        with:
          cache: instructions
      - run: scripts/count-instructions.sh "$RUNNER_TEMP/shard"
      - uses: actions/upload-artifact@v7
        with:
          name: shard-instructions
          path: ${{ runner.temp }}/shard/instructions.json
          if-no-files-found: error
          overwrite: true

  report:
    needs: [bench, instructions]
    # A failed part fails the workflow by itself. The others are still reported.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
    outputs:
      has-page: ${{ steps.page.outcome == 'success' }}
    steps:
      - uses: actions/checkout@v5
        with:
          # The baseline is the nearest ancestor that was measured.
          fetch-depth: 0
      - uses: ./.github/actions/prepare
        with:
          cache: report
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards
      - run: scripts/history.sh fetch "$RUNNER_TEMP/history"
      - run: scripts/merge-shards.sh "$RUNNER_TEMP/shards" "$RUNNER_TEMP/history" "$RUNNER_TEMP/report" "$GITHUB_SHA"
      - uses: actions/upload-artifact@v7
        with:
          name: report
          path: ${{ runner.temp }}/report
          if-no-files-found: error
          overwrite: true
      - if: github.ref == 'refs/heads/main'
        run: scripts/history.sh save "$RUNNER_TEMP/history"
      - id: page
        if: github.ref == 'refs/heads/main'
        uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/report
      - name: Summarise, and fail if an instruction count rose
        run: scripts/job-summary.sh "$RUNNER_TEMP/report" | tee -a "$GITHUB_STEP_SUMMARY"
        shell: bash

  publish:
    needs: report
    if: ${{ !cancelled() && needs.report.outputs.has-page == 'true' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
