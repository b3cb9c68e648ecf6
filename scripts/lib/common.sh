# shellcheck shell=bash
# What every script needs: the project's folders, messages, timing and the download cache.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/vmpulse
export root cache

# The folders in which the build looks for the project's own headers.
# shellcheck disable=SC2034 # the linters use it
include_folders=(. exporter exporter/embed/include instrumentation instrumentation/include tests)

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

minutes_and_seconds() { printf '%d:%02d' $(($1 / 60)) $(($1 % 60)); }

# timed TITLE COMMAND...: runs the command, and says how long it took.
timed() {
  local title=$1 start=$SECONDS
  shift
  "$@"
  say "$title took $(minutes_and_seconds $((SECONDS - start)))"
}

# list_files PATHSPEC...: lists the files of the working tree that Git does not ignore.
list_files() {
  local file
  git -C "$root" -c core.quotePath=false ls-files --cached --others --exclude-standard -- "$@" |
    while read -r file; do [[ ! -f $root/$file ]] || echo "$file"; done
}

# The same without the copies of released files, which must stay exactly as they were released.
list_sources() { list_files "$@" ':(exclude,glob)tests/release/*/**'; }

# pass_marker NAME IRRELEVANT...: prints the path of a file that a stage creates once it has passed.
# The path depends on every file of the working tree except the IRRELEVANT ones, so a new folder
# counts as an input until someone says otherwise.
pass_marker() {
  local name=$1 hash
  shift
  hash=$(cd "$root" && list_files . "${@/#/:(exclude)}" | xargs -d '\n' sha256sum | sha256sum) ||
    fail "cannot read the files of this checkout."
  mkdir -p "$cache/passed"
  echo "$cache/passed/$name-${hash:0:32}"
}

# fill_cache NAME COMMAND...: runs the command unless the cache already has NAME. The command runs in
# an empty folder and must leave its result there as "result", so a failure leaves nothing behind.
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
