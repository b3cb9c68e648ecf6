# shellcheck shell=bash
# Debian 12 file systems made from this machine's mirror, for cross-builds and test images.
# shellcheck source=scripts/lib/tests.sh
source "$(dirname "${BASH_SOURCE[0]}")/tests.sh"

# debian_root TARGET [MMDEBSTRAP OPTION...]
debian_root() {
  local target=$1 mirror
  shift
  mirror=$(debian_mirror)
  quietly mmdebstrap "$@" bookworm "$target" "deb $mirror bookworm main"
}
