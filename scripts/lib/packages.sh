# shellcheck shell=bash
# What the scripts need from Debian 12 and elsewhere, and how they get it.
# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# Installs those of the packages that are missing.
need_packages() {
  local package missing=() as_root=()
  command -v dpkg-query >/dev/null || fail "this is not Debian. See docs/building.md."
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "Installing Debian packages: ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo. Install them as root, and run this again."
    as_root=(sudo)
  fi
  # One unreachable third-party source fails the update, although Debian's own are then current.
  quietly "${as_root[@]}" apt-get update || true
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes --no-install-recommends "${missing[@]}"
}

# Installs what a build needs, and with it the packages given.
need_build_tools() {
  need_packages g++ cmake ninja-build ccache pkg-config patch xz-utils debian-archive-keyring \
    libcli11-dev libdeflate-dev libfmt-dev libre2-dev libspdlog-dev libssl-dev libutfcpp-dev \
    libyaml-cpp-dev prometheus-cpp-dev "$@"
  "$root/scripts/fetch-civetweb"
}

need_test_tools() {
  need_build_tools libbenchmark-dev libcurl4-openssl-dev libgmock-dev libgtest-dev \
    librapidcheck-dev iproute2 locales maven nlohmann-json3-dev openjdk-17-jdk-headless \
    python3-prometheus-client zlib1g-dev
  fill_cache prometheus unpack_prometheus
  fill_cache jars-1 fetch_jars
}

# The agent's oracle and workloads, in releases that run on JDK 8. After a change to the list, give
# the folder a new number, here and in tests/CMakeLists.txt.
fetch_jars() {
  local artifact
  say "Downloading jmx_exporter, H2, Tomcat and sqlite-jdbc with Maven into $cache/jars-1"
  for artifact in io.prometheus.jmx:jmx_prometheus_javaagent:1.0.1 com.h2database:h2:2.2.224 \
    org.apache.tomcat.embed:tomcat-embed-core:9.0.98 org.xerial:sqlite-jdbc:3.50.3.0 \
    org.apache.tomcat:tomcat-annotations-api:9.0.98; do
    quietly mvn --batch-mode --strict-checksums "-Dmaven.repo.local=$PWD/repository" \
      org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy "-Dartifact=$artifact" \
      "-DoutputDirectory=$PWD/result" -Dmdep.stripVersion
  done
}

# Unpacked, because installing the package would start a server on every interface.
unpack_prometheus() {
  say "Unpacking Debian's Prometheus and promtool into $cache/prometheus"
  quietly apt-get download prometheus
  dpkg-deb --extract ./*.deb result
}

# Debian 12 has only JDK 17. The others come from conda-forge.
need_all_jdks() {
  local version
  fill_cache jdk17 ln -s "/usr/lib/jvm/java-17-openjdk-$(dpkg --print-architecture)" result
  for version in 8 11 21 25; do
    [[ -e $cache/jdk$version ]] && continue
    if ! command -v micromamba >/dev/null; then
      [[ -z ${CI:-} ]] || fail "JDK $version comes from conda-forge, and there is no micromamba."
      say "Without micromamba there is no JDK $version: its tests will be listed as skipped."
      continue
    fi
    say "Installing JDK $version from conda-forge into $cache/jdk$version"
    fill_cache "jdk$version" quietly \
      micromamba create --yes --no-deps --channel conda-forge --prefix ./result "openjdk=$version"
  done
}

# build PRESET FOLDER [TARGET...]
build() {
  local preset=$1 folder=$2
  shift 2
  export CMAKE_GENERATOR=Ninja CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
  export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
  say "Building in $root/$folder"
  quietly cmake -S "$root" --preset "$preset"
  cmake --build "$root/$folder" --parallel "$(nproc)" --target "${@:-all}" >&2
}
