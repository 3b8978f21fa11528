#!/usr/bin/env bash
# Adds the definitions that have changed since GROVE_SINCE, with their callers, to the job summary.
set -uo pipefail

{
  printf '\n### Changed definitions and their callers\n\n'
  # Indented lines are a block of code, which nothing in them can end.
  grove callers --since="$GROVE_SINCE" --limit 100 2>&1 | sed 's/^/    /'
} >>"$GITHUB_STEP_SUMMARY"
