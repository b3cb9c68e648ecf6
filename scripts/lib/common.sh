# shellcheck shell=bash
# What every script needs: where things are, and how to speak.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/vmpulse
export root cache

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    printf '%s\n' "$output" >&2
    return 1
  }
}

debian_mirror() {
  # shellcheck disable=SC2016 # apt expands this
  apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
    awk '$1 ~ /^(bookworm|trixie|(old)*stable)$/ && !found++ { print $2 } END { exit !found }' ||
    fail "apt has no Debian mirror. See docs/contributors/building.md for other systems."
}

# fill_cache NAME COMMAND...: unless the cache has NAME, has COMMAND make it. COMMAND runs in an
# empty folder and must leave its result there as "result", so a failed try leaves nothing behind.
fill_cache() {
  local target=$cache/$1 work
  shift
  [[ -e $target ]] && return
  mkdir -p "$cache"
  work=$(mktemp -d "$cache/partial.XXXXXX")
  (
    trap 'rm -rf "$work"' EXIT
    cd "$work"
    "$@"
    mv -T result "$target"
  )
}
