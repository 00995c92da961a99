# shellcheck shell=bash
# Runs the unit tests, the end-to-end tests and the fuzzers.

# Tests spend much of their time waiting, so there is one more worker than there are cores.
in_parallel=(--numprocesses "$(($(nproc) < 8 ? $(nproc) + 1 : 8))" --dist worksteal)

# The end-to-end tests that work the server's own code hardest, for the sanitizers.
sanitized_slice=(test/e2e/protocol test/e2e/send)

# Only CI runs a failed test again.
pytest=("$venv/bin/pytest")
if [[ ${CI:-} == true ]]; then pytest=(scripts/flaky.sh "${pytest[@]}"); fi

need_test_tools() {
  need_packages scripts/packages/{build,run,test}.txt
  need_test_venv
  need_npm_packages
}

# run_tests PYTEST_ARGS...
run_tests() {
  need_sandcell
  build release unit-tests
  say "Unit tests"
  build/unit-tests
  say "End-to-end tests"
  "${pytest[@]}" "${in_parallel[@]}" "$@"
}

# Root passes permission checks that users fail. The tests run in a copy, because the clone may be
# closed to other users.
repeat_as_ordinary_user() (
  say "The quick tests again, as the user nobody"
  scratch=$(mktemp -d /var/tmp/dev-test.XXXXXX)
  trap 'rm -rf "$scratch"' EXIT
  mkdir -p "$scratch"/{home,tree/build}
  sources | xargs -d '\n' cp --parents --target-directory "$scratch/tree"
  cp "$SANDCELL_BIN" "${SANDCELL_BIN%/*}/sandcell-guest" build/unit-tests "$scratch/tree/build"
  chown -R nobody: "$scratch"
  cd "$scratch/tree" || exit

  as_nobody=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups
    env -i HOME="$scratch/home" PATH=/usr/local/bin:/usr/bin:/bin LANG=C.UTF-8
    SANDCELL_BIN="$PWD/build/sandcell" SANDCELL_TEST_NPM="$SANDCELL_TEST_NPM")
  "${as_nobody[@]}" build/unit-tests
  "${as_nobody[@]}" "${pytest[@]}" "${in_parallel[@]}" -m 'not full' --basetemp "$scratch/tmp"
)

test_sanitized() {
  # The guest loads R, which is not built for ASan, so it comes from the release build.
  build release sandcell-guest
  build sanitize sandcell unit-tests
  local stage=$PWD/build-sanitize/stage
  rm -rf "$stage"
  mkdir "$stage"
  cp build-sanitize/sandcell build/sandcell-guest "$stage"

  export UBSAN_OPTIONS=print_stacktrace=1
  say "Unit tests under ASan and UBSan"
  build-sanitize/unit-tests
  say "End-to-end tests under ASan and UBSan"
  SANDCELL_BIN=$stage/sandcell "${pytest[@]}" "${in_parallel[@]}" \
    -m 'not full and not memory' "${sanitized_slice[@]}"
}

dev_test() {
  if [[ ${1:-} =~ ^--(full|ci|sanitize)$ ]] && (($# > 1)); then
    usage_error "test $1 takes no further arguments"
  fi
  need_test_tools
  case ${1:-} in
    '') run_tests -m 'not full' ;;
    --full | --ci)
      need_conda_interpreters
      need_clients
      need_full_packages
      need_daemons
      if [[ $1 == --full ]]; then
        need_heavy_tools
        run_tests
      else
        run_tests -m 'not heavy'
      fi
      if ((EUID == 0)); then repeat_as_ordinary_user; fi
      ;;
    --sanitize) test_sanitized ;;
    *)
      # The chosen tests may include full ones.
      if command -v micromamba >/dev/null; then need_conda_interpreters; fi
      if [[ $* =~ packaging|heavy|client|remote ]]; then need_clients; fi
      if [[ $* =~ network|shiny|remote|recordings|viewer ]]; then need_full_packages; fi
      if [[ $* =~ cluster|heavy ]]; then need_daemons; fi
      if [[ $* =~ packaging|heavy ]]; then need_heavy_tools; fi
      need_sandcell
      "$venv/bin/pytest" "$@"
      ;;
  esac
}

# run_fuzzer NAME SECONDS
run_fuzzer() {
  local corpus=$cache/corpus/$1 inputs=()
  mkdir -p "$corpus"
  if [[ -d test/fuzz/corpus/$1 ]]; then inputs+=("test/fuzz/corpus/$1"); fi
  if [[ -f test/fuzz/$1.dict ]]; then inputs+=("-dict=test/fuzz/$1.dict"); fi
  say "Fuzzing $1 for $2 s"
  "build-fuzz/fuzz-$1" -max_total_time="$2" -timeout=10 -verbosity=0 -print_final_stats=1 \
    -artifact_prefix="build-fuzz/$1-" "$corpus" "${inputs[@]}"
}

dev_fuzz() {
  local seconds=${1:-30} source
  [[ $seconds =~ ^[1-9][0-9]*$ && $# -le 1 ]] || usage_error "fuzz takes a number of seconds"
  need_packages scripts/packages/{build,fuzz}.txt
  build fuzz fuzzers
  for source in test/fuzz/*.cpp; do run_fuzzer "$(basename "$source" .cpp)" "$seconds"; done
}
