name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # The container's glibc is older than the runner's, so the binaries start on older systems.
          - { runner: ubuntu-24.04, container: "rust:1.95-bookworm", target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, container: "rust:1.95-bookworm", target: aarch64-unknown-linux-gnu }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      NAME: grove-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - if: matrix.container
        run: apt-get update -qq && apt-get install -y -qq --no-install-recommends python3-venv npm
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: cargo install --locked --no-track --path . --root "$NAME"
      - name: Try the binaries
        run: |
          mkdir sample
          "$NAME/bin/grove" init sample --as both --agents all
          "$NAME/bin/grove" plan sample --detailed-exitcode
          "$NAME/bin/grove" destroy sample --yes
          rmdir sample
          "$NAME/bin/grove" outline src/project/mod.rs
          test "$("$NAME/bin/grove-explore" --version)" = "grove-explore ${GITHUB_REF_NAME#v}"
      - name: Pack
        run: |
          "$NAME/bin/grove" man "$NAME/man"
          cp README.md LICENSE "$NAME"
          mkdir dist
          if [[ $RUNNER_OS == Windows ]]; then 7z a "dist/$NAME.zip" "$NAME"; else tar czf "dist/$NAME.tar.gz" "$NAME"; fi
          python3 packaging/pack.py ${{ matrix.target }} "$NAME/bin" dist
      - name: Install and use the wheel and the npm package
        run: python3 packaging/verify.py dist
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/*

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum grove* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes grove* SHA256SUMS
