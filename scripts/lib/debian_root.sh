# shellcheck shell=bash
# Debian 12 file systems made from this machine's mirror, for cross-builds and test images.
# shellcheck source=scripts/lib/tests.sh
source "$(dirname "${BASH_SOURCE[0]}")/tests.sh"

# debian_root TARGET [MMDEBSTRAP OPTION...]
debian_root() {
  local target=$1 mirror sources
  shift
  mirror=$(debian_mirror)
  sources=("deb $mirror bookworm main")
  if mirror=$(apt_source bookworm-security); then sources+=("deb $mirror bookworm-security main"); fi
  quietly mmdebstrap "$@" bookworm "$target" "${sources[@]}"
}

arm64_packages=(libc6-dev libstdc++-12-dev musl openjdk-17-jre-headless "${libraries[@]}"
  "${test_libraries[@]}")

# Absolute links are made relative, because they would lead out of the folder. The packages are
# listed as dpkg would list them, so that the build can record their versions.
unpack_arm64() {
  local file link
  say "Unpacking Debian's arm64 libraries into $cache"
  # shellcheck disable=SC2016 # the hook's shell expands it
  debian_root result --variant=extract --architectures=arm64 "--include=${arm64_packages[*]}" \
    '--extract-hook=cp "$1"/var/cache/apt/archives/*.deb .'
  mkdir -p result/var/lib/dpkg
  for file in ./*.deb; do
    printf '%s\nStatus: install ok installed\n\n' "$(dpkg-deb --field "$file")"
  done >result/var/lib/dpkg/status
  find result -lname '/*' | while read -r link; do
    ln --symbolic --force --no-target-directory --relative "result$(readlink "$link")" "$link"
  done
}

# Installs a cross-compiler and Debian's libraries for arm64. CMake's presets read VMPULSE_SYSROOT.
need_arm64_tools() {
  local folder
  need_packages g++-aarch64-linux-gnu mmdebstrap
  # The libraries are unpacked again whenever this machine's own have been updated.
  folder=arm64-$(dpkg-query --show libc6 "${libraries[@]}" | cat - <(echo "${arm64_packages[*]}") |
    sha256sum | cut -c1-8)
  timed "Getting the arm64 libraries" fill_cache "$folder" unpack_arm64
  export VMPULSE_SYSROOT=$cache/$folder
}
