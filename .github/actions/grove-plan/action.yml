name: grove plan
description: Fail when a project's agent files differ from .grove/config.json, and show the plan in the job summary.

inputs:
  paths:
    description: The project folders to plan, one a line.
    default: .
  since:
    description: A git ref. The job summary then also lists each definition that has changed since, with its callers.
    default: ""
  install:
    description: Download the release that this action is used at, or else build its revision. Set it to false if grove is already on PATH.
    default: "true"

outputs:
  status:
    description: clean, drift, conflict or error.
    value: ${{ steps.plan.outputs.status }}
  report:
    description: The path of the plan as Markdown, for posting as a comment.
    value: ${{ steps.plan.outputs.report }}

runs:
  using: composite
  steps:
    - id: release
      if: inputs.install == 'true'
      shell: bash
      # GitHub fills these two in for `env`, and leaves them empty in `run`.
      env:
        GROVE_REPOSITORY: ${{ github.action_repository }}
        GROVE_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/download.sh"
    - id: source
      if: steps.release.outputs.found == 'false'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../../.."
        # The runner's image counts, since a program built on a newer one may not start on an older.
        digest=$({ echo "${ImageOS:-}"; find Cargo.toml Cargo.lock build.rs src -type f | sort | xargs cat; } | git hash-object --stdin)
        echo "digest=$digest" >>"$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/grove/bin" >>"$GITHUB_PATH"
    - id: cache
      if: steps.release.outputs.found == 'false'
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/grove
        key: grove-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.release.outputs.found == 'false' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/install.sh"
    # Saved before the plan, because drift fails the job and a failed job saves nothing at its end.
    - if: steps.release.outputs.found == 'false' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/grove
        key: ${{ steps.cache.outputs.cache-primary-key }}
    # It comes before the plan, because drift ends the job.
    - if: inputs.since != ''
      shell: bash
      env:
        GROVE_SINCE: ${{ inputs.since }}
      run: bash "$GITHUB_ACTION_PATH/changes.sh"
    - id: plan
      shell: bash
      env:
        GROVE_PATHS: ${{ inputs.paths }}
      run: bash "$GITHUB_ACTION_PATH/plan.sh"
