# shellcheck shell=bash
# The container images of the deployment tests. None comes from a registry: the base is made from
# Debian's packages, and so are the stand-ins for Prometheus and Alertmanager.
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

# It trusts what this machine trusts, for a network that puts its own certificate on PyPI.
import_base() {
  local trusted=/usr/local/share/ca-certificates
  podman image exists "$base" && return
  say "Making a base image from Debian's packages"
  debian_root "$cache/podman/base.tar" --variant=minbase \
    "--customize-hook=mkdir -p \$1$trusted && cp -rLT $trusted \$1$trusted"
  quietly podman import --change 'ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin' \
    "$cache/podman/base.tar" "$base"
  rm "$cache/podman/base.tar"
}

# build_image NAME DOCKERFILE CONTEXT [OPTION...]. Only Docker's format keeps a health check.
build_image() {
  say "Building the image $1"
  quietly podman build --pull-never --network=host --format=docker --layers \
    --build-arg "BASE=$base" --tag "localhost/$1" --file "$2" "${@:4}" "$3"
}

build_images() {
  local name
  use_own_podman
  import_base
  build_image vmpulse "$root/Dockerfile" "$root"
  build_image vmpulse-demo "$root/deploy/compose/Dockerfile.demo" "$root"
  for name in prometheus alertmanager systemd; do
    build_image "vmpulse-test-$name" "$root/tests/deploy/Dockerfile" "$root/tests/deploy" \
      --target "$name"
  done
}
