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
