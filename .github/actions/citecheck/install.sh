#!/usr/bin/env bash
# Installs the binary of the release $TAG of $REPOSITORY, or builds one where there is none.
set -euo pipefail

release=$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$TAG
root=$RUNNER_TEMP/citecheck

case $RUNNER_OS in
  Windows) system=win32 suffix=.exe ;;
  macOS) system=darwin suffix= ;;
  *) system=linux suffix= ;;
esac
asset=citecheck-$system-$(tr '[:upper:]' '[:lower:]' <<<"$RUNNER_ARCH")$suffix

fail() {
  echo "::error::$1"
  exit 1
}

# Succeeds if the release has the file. Only a 404 means that it has not: an outage is an error.
download() {
  local status
  status=$(curl --silent --show-error --location --retry 3 --write-out '%{http_code}' \
    --output "$root/$1" "$release/$1") || fail "cannot download $release/$1"
  case $status in
    200) return 0 ;;
    404) return 1 ;;
    *) fail "cannot download $release/$1: HTTP status $status" ;;
  esac
}

# The file goes through standard input, since a backslash in its name would change the output.
checksum() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1" | cut -d ' ' -f 1
}

build_from_source() {
  echo "No release has $asset for this revision, so citecheck is built from source."
  command -v cargo >/dev/null || fail "building citecheck needs Rust; use the tag of a release"
  exec cargo install --quiet --locked --path "$GITHUB_ACTION_PATH/../../.." --root "$root"
}

rm -rf "$root"
mkdir -p "$root/bin"

# An action that is used from a local folder has no repository.
if [ -z "$REPOSITORY" ] || [ -z "$TAG" ] || ! download "$asset"; then
  build_from_source
fi
download SHA256SUMS || fail "the release $TAG has no SHA256SUMS to check $asset against"
expected=$(awk -v asset="$asset" '$2 == asset { print $1 }' <"$root/SHA256SUMS")
actual=$(checksum "$root/$asset")
[ "$actual" = "$expected" ] || fail "$asset has the checksum $actual, but SHA256SUMS says ${expected:-nothing}"
chmod +x "$root/$asset"
mv "$root/$asset" "$root/bin/citecheck$suffix"
