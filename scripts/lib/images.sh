# shellcheck shell=bash
# The container images of the deployment tests. None comes from a registry: the base is made from
# Debian's packages, and so are the images of Prometheus and Alertmanager.
# shellcheck source=scripts/lib/debian_root.sh
source "$(dirname "${BASH_SOURCE[0]}")/debian_root.sh"

base=localhost/vmpulse-test-base

# Gives podman a store and settings of its own, so that it leaves the user's containers alone.
use_own_podman() {
  local home=$cache/podman
  mkdir -p "$home"
  export CONTAINERS_CONF=$home/containers.conf CONTAINERS_STORAGE_CONF=$home/storage.conf
  cat >"$CONTAINERS_STORAGE_CONF" <<END
[storage]
driver = "overlay"
graphroot = "$home/store"
runroot = "/run/vmpulse-podman/store"
END
  # crun fails on hybrid cgroups, and podman's own limits can be above the machine's.
  cat >"$CONTAINERS_CONF" <<END
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]
log_driver = "k8s-file"
[engine]
cgroup_manager = "cgroupfs"
events_logger = "file"
runtime = "runc"
tmp_dir = "/run/vmpulse-podman/tmp"
[network]
network_backend = "netavark"
network_config_dir = "$home/networks"
END
}

# The base image trusts the certificates that this machine trusts, in case a proxy has its own. As in
# Debian's official images, dpkg does not wait for the disk.
import_base() {
  local trusted=/usr/local/share/ca-certificates
  podman image exists "$base" && return
  timed "Making a base image from Debian's packages" \
    debian_root "$cache/podman/base.tar" --variant=minbase --dpkgopt=force-unsafe-io \
    "--customize-hook=mkdir -p \$1$trusted && cp -rLT $trusted \$1$trusted"
  quietly podman import --change 'ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin' \
    "$cache/podman/base.tar" "$base"
  rm "$cache/podman/base.tar"
}

# build_image NAME DOCKERFILE CONTEXT [OPTION...]. Docker's format is the one with health checks.
build_image() {
  timed "Building the image $1" \
    quietly podman build --pull-never --network=host --format=docker --layers \
    --build-arg "BASE=$base" --tag "localhost/$1" --file "$2" "${@:4}" "$3"
}

# The Dockerfile's first stage builds the packages. It is given this machine's downloads and compiler
# caches at the same paths, and the tests' flags, so that ccache already has most of the objects.
# The packages, and an installation from the same build, are copied to build/installed.
build_product_image() {
  local installed=$root/build/installed name volumes=()
  local options=(--build-arg "XDG_CACHE_HOME=${cache%/*}" --build-arg VMPULSE_WERROR=ON)
  mkdir -p "$ZIG_GLOBAL_CACHE_DIR" "$cache/ccache"
  for name in "$cache"/{asm-*.jar,ccache,civetweb,fmtlib-*,prometheus-cpp-*,yaml-cpp,zig-*}; do
    volumes+=("--volume=$name:$name")
  done
  build_image vmpulse-build "$root/Dockerfile" "$root" "${options[@]}" "${volumes[@]}" --target build
  build_image vmpulse "$root/Dockerfile" "$root" "${options[@]}" "${volumes[@]}"

  rm -rf "$installed"
  mkdir -p "$installed"
  quietly podman run --rm --network=none "${volumes[@]}" "--volume=$installed:/installed" \
    localhost/vmpulse-build sh -ec '
      cmake --install build-release --prefix /installed/prefix
      cp -r build-release/packages /installed'
}

build_images() {
  local name
  use_own_podman
  import_base
  build_product_image
  build_image vmpulse-demo "$root/deploy/compose/Dockerfile.demo" "$root"
  for name in prometheus alertmanager systemd; do
    build_image "vmpulse-test-$name" "$root/tests/deploy/Dockerfile" "$root/tests/deploy" \
      --target "$name"
  done
}
