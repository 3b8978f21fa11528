#!/usr/bin/env bash
# Puts the released grove into $RUNNER_TEMP/grove/bin, if the action is used at a release's tag and
# that release has a binary which starts here. The output `found` tells whether it did.
set -euo pipefail

leave_it_to_the_build() {
  echo "grove is built from source, since $1."
  echo "found=false" >>"$GITHUB_OUTPUT"
  exit 0
}

fetch() {
  curl --fail --silent --show-error --location --retry 3 --max-time 300 --output "$1" \
    "$GITHUB_SERVER_URL/$GROVE_REPOSITORY/releases/download/$tag/$1"
}

# Any other revision may differ from the release of its version.
tag=v$(sed -n 's/^version = "\(.*\)".*/\1/p' "$(dirname "$0")/../../../Cargo.toml")
[[ $GROVE_REF == "$tag" ]] || leave_it_to_the_build "the action is not used at the tag $tag"

case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) target=x86_64-unknown-linux-gnu ending=tar.gz program=grove ;;
  Linux-ARM64) target=aarch64-unknown-linux-gnu ending=tar.gz program=grove ;;
  macOS-ARM64) target=aarch64-apple-darwin ending=tar.gz program=grove ;;
  Windows-X64) target=x86_64-pc-windows-msvc ending=zip program=grove.exe ;;
  *) leave_it_to_the_build "no binary is released for $RUNNER_OS on $RUNNER_ARCH" ;;
esac
declare -r name=grove-$tag-$target
declare -r archive=$name.$ending

cd "$(mktemp -d "$RUNNER_TEMP/grove-download.XXXXXX")"
if ! fetch SHA256SUMS || ! fetch "$archive"; then
  leave_it_to_the_build "$archive could not be downloaded"
fi

if command -v sha256sum >/dev/null; then sum=$(sha256sum <"$archive"); else sum=$(shasum -a 256 <"$archive"); fi
if ! grep --quiet --line-regexp --fixed-strings "${sum%% *}  $archive" SHA256SUMS; then
  echo "::error title=grove plan::$archive does not match the release's SHA256SUMS. Run the job again, or use the action at a commit to build from source."
  exit 1
fi

if [[ $ending == zip ]]; then unzip -q "$archive"; else tar xzf "$archive"; fi
"$name/bin/$program" --version || leave_it_to_the_build "the released binary does not start on this system"

mkdir -p "$RUNNER_TEMP/grove/bin"
mv "$name/bin/$program" "$RUNNER_TEMP/grove/bin"
echo "$RUNNER_TEMP/grove/bin" >>"$GITHUB_PATH"
echo "found=true" >>"$GITHUB_OUTPUT"
