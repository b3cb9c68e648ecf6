# shellcheck shell=bash
# Installs the tools and libraries that the scripts need, and builds with them.
# shellcheck source=scripts/lib/apt.sh
source "$(dirname "${BASH_SOURCE[0]}")/apt.sh"

say_what_to_install() {
  fail "$1 Install your system's packages for these of Debian's: ${*:2}. Then build as" \
    "docs/contributors/building.md says under \"Plain CMake\"."
}

# Installs those of the packages that are missing.
need_packages() {
  local package missing=() as_root=()
  command -v apt-get >/dev/null || say_what_to_install "this system has no apt." "$@"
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
  # Two stages of CI can get here at once, and apt fails if it is already running.
  local apt=("${as_root[@]}" flock /var/lib/apt env DEBIAN_FRONTEND=noninteractive apt-get)
  # One unreachable third-party source fails the update, although Debian's own are then current.
  quietly "${apt[@]}" update || true
  quietly "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" ||
    say_what_to_install "apt failed." "${missing[@]}"
}

libraries=(libcli11-dev libcrypt-dev libdeflate-dev libfmt-dev libncurses-dev libre2-dev
  libssl-dev libutfcpp-dev nlohmann-json3-dev prometheus-cpp-dev)
test_libraries=(libbenchmark-dev libcurl4-openssl-dev libgmock-dev libgtest-dev librapidcheck-dev
  libyaml-cpp-dev zlib1g-dev)

# Installs what a build needs, and the packages given as arguments.
need_build_tools() {
  need_packages g++ cmake ninja-build ccache pkg-config patch xz-utils debian-archive-keyring maven \
    "${libraries[@]}" "$@"
  "$root/scripts/fetch-civetweb"
  "$root/scripts/fetch-yaml-cpp"
  "$root/scripts/fetch-asm"
}

# need_source_of MODULE PACKAGE: gets the source of a library in the version that is installed. CMake
# finds it by the version that pkg-config gives, whose last part can be behind the package's.
need_source_of() {
  local version
  version=$(pkg-config --modversion "$1")
  fill_cache "$2-$version" fetch_source "$2" "${version%.*}[.]"
}

# Also installs what the static exporter and the portable agent need. CMake's presets read
# VMPULSE_ZIG.
need_release_tools() {
  need_build_tools default-jdk-headless libzstd-dev patchelf python3-pip zlib1g-dev "$@"
  need_source_of fmt fmtlib
  need_source_of prometheus-cpp-core prometheus-cpp
  fill_cache zig-0.15.2 fetch_zig
  export VMPULSE_ZIG=$cache/zig-0.15.2/zig ZIG_GLOBAL_CACHE_DIR=$cache/zig-output
}

need_package_tools() { need_release_tools busybox-static dpkg-dev file ncurses-base rpm; }

# Also installs what the tests need, apart from the JDKs.
need_test_tools() {
  need_release_tools "${test_libraries[@]}" apache2-utils curl git iproute2 locales musl-tools \
    openssl python3-prometheus-client
  fill_cache prometheus fetch_prometheus
  fill_cache jars-3 fetch_jars
  fill_cache async-profiler-4.1 fetch_async_profiler
}

# The Zig project publishes its compiler as a Python wheel. These are for x86-64 and arm64.
fetch_zig() {
  say "Downloading Zig with pip into $cache/zig-0.15.2"
  echo "ziglang==0.15.2" \
    "--hash=sha256:806316453d1ede7174ed3fefb8e5348154629089c3bb5fe812dfd0e172fac130" \
    "--hash=sha256:edc0aa60ec964a4cf462d40f68d7de242ddf37fd9a80f2afaee6397059463230" >wanted
  quietly /usr/bin/python3 -m pip install --no-cache-dir --no-compile --target . --requirement wanted
  mv ziglang result
}

# The programs that the agent's tests compare it with or run it in, in releases that run on JDK 8.
# After a change to the list, give the folder a new number, here and in tests/CMakeLists.txt.
fetch_jars() {
  local artifact
  say "Downloading jmx_exporter, JaCoCo, H2, HikariCP, Tomcat and sqlite-jdbc with Maven into $cache/jars-3"
  for artifact in io.prometheus.jmx:jmx_prometheus_javaagent:1.0.1 com.h2database:h2:2.2.224 \
    org.apache.tomcat.embed:tomcat-embed-core:9.0.98 org.xerial:sqlite-jdbc:3.50.3.0 \
    org.apache.tomcat:tomcat-annotations-api:9.0.98 org.jacoco:org.jacoco.agent:0.8.16:jar:runtime \
    com.zaxxer:HikariCP:4.0.3 org.slf4j:slf4j-api:1.7.36 org.slf4j:slf4j-nop:1.7.36; do
    copy_from_maven "$artifact"
  done
}

fetch_async_profiler() {
  say "Downloading async-profiler with Maven into $cache/async-profiler-4.1"
  copy_from_maven tools.profiler:async-profiler:4.1
  (cd result && cmake -E tar xf async-profiler.jar)
}

fetch_incident_jars() {
  local program
  say "Downloading Spring Boot and Kafka with Maven into $cache/incident-jars-1"
  for program in shop kafka; do copy_dependencies "tests/incidents/$program" "result/$program"; done
}

fetch_collector() {
  say "Downloading jmx_exporter's collector with Maven into $cache/collector-jars-1"
  copy_dependencies tests/mbeans/collector result
}

# The real programs that tests run, and the newest collector of jmx_exporter.
need_program_jars() {
  fill_cache incident-jars-1 fetch_incident_jars
  fill_cache collector-jars-1 fetch_collector
}

# copy_dependencies SOURCE TARGET: puts the jars that SOURCE/pom.xml lists in the folder TARGET.
copy_dependencies() {
  cp "$root/$1/pom.xml" .
  maven_dependency copy-dependencies "-DoutputDirectory=$PWD/$2"
}

# Puts the artifact in the folder "result".
copy_from_maven() {
  maven_dependency copy "-Dartifact=$1" "-DoutputDirectory=$PWD/result" -Dmdep.stripVersion
}

# maven_dependency GOAL [ARGS]: runs Maven's dependency plugin, which is kept in the cache.
maven_dependency() {
  quietly mvn --batch-mode --strict-checksums "-Dmaven.repo.local=$cache/maven" \
    "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:$1" "${@:2}"
}

# It is only unpacked, because installing the package would start a server on every interface. From
# Debian 13 on, promtool has a package of its own.
fetch_prometheus() {
  say "Unpacking the system's Prometheus into $cache/prometheus"
  quietly apt-get download prometheus
  dpkg-deb --extract prometheus_*.deb result
  [[ ! -x result/usr/bin/promtool ]] || return 0
  quietly apt-get download promtool
  dpkg-deb --extract promtool_*.deb result
}

# need_conda FOLDER PACKAGE...: installs packages from conda-forge into a folder of the cache.
need_conda() {
  local folder=$1
  shift
  [[ -e $cache/$folder ]] && return
  if ! command -v micromamba >/dev/null; then
    [[ -z ${CI:-} ]] || fail "$* must come from conda-forge, and there is no micromamba."
    say "Without micromamba there is no $*: tests that need it will be listed as skipped."
    return
  fi
  say "Installing $* from conda-forge into $cache/$folder"
  fill_cache "$folder" quietly \
    micromamba create --yes --no-deps --channel conda-forge --prefix ./result "$@"
}

# JDK 17 is the system's, where that has it. The others come from conda-forge.
need_all_jdks() {
  local version system
  system=/usr/lib/jvm/java-17-openjdk-$(dpkg --print-architecture)
  [[ ! -x $system/bin/javac ]] || fill_cache jdk17 ln -s "$system" result
  for version in 8 11 17 21 25; do need_conda "jdk$version" "openjdk=$version"; done
}

# The examples in Rust and Go need any compiler of the last few years.
need_rust_and_go() {
  command -v rustc >/dev/null || need_packages rustc
  command -v go >/dev/null || need_packages golang-go
}

# Everything that scripts/test needs. The portable agent is also tested on the oldest glibc.
need_jvm_test_tools() {
  need_test_tools
  need_packages chromium-headless-shell fonts-dejavu-core tmux
  need_rust_and_go
  need_all_jdks
  need_program_jars
  need_conda glibc-2.17 sysroot_linux-64=2.17
}

configure() {
  export CMAKE_GENERATOR=Ninja CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
  export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
  export CCACHE_SLOPPINESS=locale # so that the build in the image finds the same objects
  quietly cmake -S "$root" --preset "$1"
}

# build PRESET FOLDER [TARGET...]
build() {
  local preset=$1 folder=$2
  shift 2
  say "Building in $root/$folder"
  configure "$preset"
  timed "Building in $folder" \
    cmake --build "$root/$folder" --parallel "$(nproc)" --target "${@:-all}" >&2
}
