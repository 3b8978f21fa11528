name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: bash .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    defaults:
      run:
        # On Windows this is Git's bash, which also gives the tests `sh` and `cp`.
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked --no-fail-fast

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - name: Set up a sample project
        run: |
          mkdir "$RUNNER_TEMP/sample"
          cargo run --locked -- init "$RUNNER_TEMP/sample"
          echo "$PWD/target/debug" >>"$GITHUB_PATH"
      - uses: ./.github/actions/grove-plan
        with:
          paths: ${{ runner.temp }}/sample
          install: "false"
