#!/usr/bin/env bash
# Builds grove from this action's own revision into $RUNNER_TEMP/grove.
set -euo pipefail

# What the job has set up for its own Rust code must not decide how grove is built.
cd "$(dirname "$0")/../../.."
unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS CARGO_BUILD_TARGET

if command -v rustup >/dev/null; then
  # This variable outranks a rust-toolchain.toml, a folder's override and the default toolchain.
  export RUSTUP_TOOLCHAIN=stable
  needed=$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' Cargo.toml)
  installed=$(rustup run stable rustc --version 2>/dev/null | cut -d' ' -f2) || installed=0
  if [[ $(printf '%s\n' "$needed" "$installed" | sort -V | head -n1) != "$needed" ]]; then
    # Updating stable would change the compiler for the job's later steps.
    rustup toolchain install "$needed" --profile minimal --no-self-update
    RUSTUP_TOOLCHAIN=$needed
  fi
fi

cargo install --locked --path . --root "$RUNNER_TEMP/grove" --bin grove
