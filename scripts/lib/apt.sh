# shellcheck shell=bash
# Downloads with apt that need no root, and change nothing in the system's own state of apt.
# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
shopt -s extglob

# apt_source SUITES: prints the address of the system's repository that has one of the suites, which
# is a regular expression.
apt_source() {
  # shellcheck disable=SC2016 # apt expands this
  apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
    awk -v suites="^($1)\$" '$1 ~ suites && !found++ { print $2 } END { exit !found }'
}

debian_mirror() {
  apt_source 'bookworm|trixie|(old)*stable' ||
    fail "apt has no Debian mirror. See docs/contributors/building.md for other systems."
}

# Runs apt with its state in the current folder.
own_apt() {
  mkdir -p lists/partial parts apt-cache
  touch list
  "$1" -o "Dir::Etc::sourcelist=$PWD/list" -o "Dir::Etc::sourceparts=$PWD/parts" \
    -o "Dir::State::lists=$PWD/lists" -o "Dir::Cache=$PWD/apt-cache" "${@:2}"
}

# use_debian_release deb|deb-src RELEASE: gives own_apt that release of Debian.
use_debian_release() {
  local mirror
  mirror=$(debian_mirror)
  rm -rf parts
  echo "$1 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $2 main" >list
  quietly own_apt apt-get update --error-on=any
}

# Gives own_apt the source packages of the system's own repositories. Some have none.
use_system_sources() {
  local file
  mkdir -p parts
  for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ ! -f $file ]] || sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"parts/${file##*/}"
  done
  own_apt apt-get update &>/dev/null || true
}

# source_version PACKAGE PATTERN: prints the latest version that own_apt has and that matches.
source_version() {
  own_apt apt-cache showsrc "$1" 2>/dev/null | sed -n 's/^Version: //p' | grep -E "^($2)" |
    sort --version-sort | tail -n 1
}

# fetch_source PACKAGE VERSIONS: for fill_cache, unpacks a source package with its patches. It is the
# system's own if its version begins as the regular expression does, and otherwise Debian 13's.
fetch_source() {
  local name version
  command -v apt-get >/dev/null || fail "this needs apt. See docs/contributors/building.md."
  use_system_sources
  if ! version=$(source_version "$1" "$2"); then
    use_debian_release deb-src trixie
    version=$(source_version "$1" "$2") || fail "apt has no source of $1 in a version that fits."
  fi
  say "Downloading the source of $1 $version into $cache"
  # apt checks both archives against the signed index.
  quietly own_apt apt-get source --download-only --tar-only "$1=$version"
  quietly own_apt apt-get source --download-only --diff-only "$1=$version"

  mkdir result
  tar -xf "$1"_*.orig.tar.@(gz|xz|bz2) -C result --strip-components=1
  tar -xf "$1"_*.debian.tar.* -C result
  [[ -f result/debian/patches/series ]] || return 0
  while read -r name _; do
    [[ -z $name || $name == \#* ]] || quietly patch -d result -p1 -i "debian/patches/$name"
  done <result/debian/patches/series
}
