# shellcheck shell=bash
# What the scripts that run tests share.
# shellcheck source=scripts/lib/packages.sh
source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"

# shellcheck disable=SC2034 # the scripts use these
{
  unit_test_targets=({agent,exporter,fuzz,library,rules}_unit_tests)

  # The agent's cases run on five JDKs, each with the agent loaded at the start and attached later.
  # scripts/test runs them on JDK 8, 17 and 25, attached only on 17. scripts/test-jdks runs these.
  other_jdk_cases='/jdk(11|21|(8|11|21|25)-attached)$'
}

# scripts/test runs 200 cases of each property. Where each case is many times slower, the same ones
# are not run again: this chooses 40 others, by their seed.
use_other_property_cases() { export RC_PARAMS="seed=$1 max_success=40"; }

# A command that run_tests puts before ctest.
ctest_prefix=()

# run_tests FOLDER [CTEST ARGS]. Many tests wait for a timeout or for another process, so one more
# runs at a time than there are cores.
run_tests() {
  timed "Testing in $1" env CTEST_PARALLEL_LEVEL=$(($(nproc) + 1)) "${ctest_prefix[@]}" \
    ctest --test-dir "$root/$1" --output-on-failure --no-tests=error "${@:2}"
}
