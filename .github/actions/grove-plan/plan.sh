#!/usr/bin/env bash
# Plans the folders in GROVE_PATHS (one a line), writes the job summary, and exits as the plan does.
set -uo pipefail

declare -a folders=()
while IFS= read -r folder; do
  [[ -z $folder ]] || folders+=("$folder")
done <<<"${GROVE_PATHS:-.}"

report=$(mktemp "${RUNNER_TEMP:-/tmp}/grove-plan.XXXXXX") || exit 1
grove plan --detailed-exitcode --format markdown -- "${folders[@]}" >"$report"
declare -i code=$?

case $code in
  0) status=clean ;;
  2) status=drift message="The project differs from .grove/config.json. Run grove apply and commit the result." ;;
  3) status=conflict message="Content that grove manages was edited. The job summary shows the ways out." ;;
  *) status=error message="grove could not plan the project. The job summary has the cause." ;;
esac

cat "$report" >>"$GITHUB_STEP_SUMMARY"
printf 'status=%s\nreport=%s\n' "$status" "$report" >>"$GITHUB_OUTPUT"
((code == 0)) || echo "::error title=grove plan::$message"
exit "$code"
