# shellcheck shell=bash
# Builds through the presets in CMakePresets.json.

export CCACHE_DIR=${CCACHE_DIR:-$cache/ccache}

# configure PRESET
configure() {
  need_packages scripts/packages/build.txt
  cmake --preset "$1" --log-level WARNING >/dev/null
}

# build PRESET TARGET...
build() {
  configure "$1"
  say "Building ${*:2} ($1)"
  cmake --build --preset "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${@:2}"
}

dev_build() {
  (($# == 0)) || usage_error "build takes no arguments"
  build release sandcell sandcell-guest
}

# Makes a release build, unless SANDCELL_BIN already names the binary to use.
need_sandcell() {
  if [[ -z ${SANDCELL_BIN:-} ]]; then
    build release sandcell sandcell-guest
    SANDCELL_BIN=build/sandcell
  fi
  [[ -f $SANDCELL_BIN && -x $SANDCELL_BIN ]] || die "SANDCELL_BIN=$SANDCELL_BIN is not a program"
  SANDCELL_BIN=$(realpath "$SANDCELL_BIN")
  export SANDCELL_BIN
}
