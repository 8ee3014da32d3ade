# Tests the workspace, benchmarks it in parts, counts its instructions, and publishes the report
# and the verifier's page.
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

# A pull request needs only its last commit. Every other run has a group to itself, since a group
# keeps one pending run and cancels the rest, whose commits would never reach the history.
concurrency:
  group: ${{ github.workflow }}-${{ github.event_name == 'pull_request' && github.ref || github.run_id }}
  cancel-in-progress: true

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
    env:
      # Hosted runners mix processors with and without AVX-512, and levels are never merged.
      HS_CPU: avx2
    strategy:
      fail-fast: false
      matrix:
        # The headline compares schemes, so all of it runs on one machine.
        part: [headline, plain, bfkw09, power-sums, cft22, bcfl23, bfl26, gvw15, sumcheck, bf11]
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
    timeout-minutes: 45
    permissions:
      contents: write
    outputs:
      page: ${{ steps.page.outcome == 'success' && format('github-pages-{0}', github.run_attempt) || '' }}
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
      - name: Put the verifier's page beside the report
        if: github.ref == 'refs/heads/main'
        run: scripts/build-web.sh && cp web/dist/verify.html "$RUNNER_TEMP/report"
      - id: page
        if: github.ref == 'refs/heads/main'
        uses: actions/upload-pages-artifact@v5
        with:
          # An artifact's name must be new in each attempt.
          name: github-pages-${{ github.run_attempt }}
          path: ${{ runner.temp }}/report
      - name: Summarise, and fail if an instruction count rose
        run: scripts/job-summary.sh "$RUNNER_TEMP/report" | tee -a "$GITHUB_STEP_SUMMARY"
        shell: bash

  publish:
    needs: report
    if: ${{ !cancelled() && needs.report.outputs.page != '' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      # Runs overlap and can be repeated, so an older one must not replace a newer one's page.
      - id: head
        run: gh api "repos/$GITHUB_REPOSITORY/commits/main" --jq '"sha=" + .sha' >> "$GITHUB_OUTPUT"
        env:
          GH_TOKEN: ${{ github.token }}
      - id: deploy
        if: steps.head.outputs.sha == github.sha
        uses: actions/deploy-pages@v5
        with:
          artifact_name: ${{ needs.report.outputs.page }}
