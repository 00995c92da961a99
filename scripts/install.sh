# shellcheck shell=bash
# Installs what a command needs: system packages through apt, everything else into the cache.

venv=$cache/venv

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Prints the name of each installed package, and the names that it provides.
installed_packages() {
  dpkg-query --show --showformat '${db:Status-Status} ${Package}, ${Provides}\n' |
    sed -n 's/^installed //p' | tr ',' '\n' | awk '{ print $1 }'
}

# first_available "a|b": prints the first of the packages that apt can install.
first_available() {
  local name
  for name in ${1//|/ }; do
    if [[ $(LC_ALL=C apt-cache policy "$name") =~ Candidate:\ [0-9] ]]; then
      echo "$name"
      return
    fi
  done
  die "apt has no package ${1//|/ or }. Debian 12 and Ubuntu 24.04 do."
}

# need_packages LIST...
need_packages() {
  local wanted installed entry missing=() names=()
  wanted=$(entries "$@")
  if ! command -v apt-get >/dev/null; then
    say "Install your system's equivalents of these Debian packages: ${wanted//$'\n'/ }"
    return
  fi
  installed=$(installed_packages)
  for entry in $wanted; do
    grep -qxF "${entry//|/$'\n'}" <<<"$installed" || missing+=("$entry")
  done
  ((${#missing[@]})) || return 0

  say "Installing with apt-get$( ((EUID == 0)) || echo ', through sudo'): ${missing[*]}"
  as_root apt-get update -qq || say "Some package lists could not be updated; trying with the rest"
  for entry in "${missing[@]}"; do names+=("$(first_available "$entry")"); done
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${names[@]}"
}

# provide DIRECTORY RECIPE COMMAND...: runs COMMAND unless DIRECTORY was made from this RECIPE.
provide() (
  local stamp=$1/.recipe recipe=$2
  exec 9>"$cache/.${1##*/}.lock"
  flock 9
  [[ -f $stamp && $(<"$stamp") == "$recipe" ]] && return
  rm -f "$stamp"
  "${@:3}"
  echo "$recipe" >"$stamp"
)

install_venv() {
  say "Installing $2 with pip into $1"
  # The system's Python, because one under a home directory is closed to other users.
  /usr/bin/python3 -m venv "$1"
  "$1/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$2"
}

# need_venv DIRECTORY REQUIREMENTS
need_venv() { provide "$1" "$(/usr/bin/python3 --version && entries "$2")" install_venv "$@"; }

need_test_venv() { need_venv "$venv" test/requirements.txt; }

add_to_test_venv() {
  install_venv "$venv" "$1"
  mkdir -p "$venv/full"
}

# Chromium, Playwright and Shiny are large, and only the full tests use them.
need_full_packages() {
  local requirements=test/requirements-full.txt
  need_packages scripts/packages/full.txt
  provide "$venv/full" "$(cat "$venv/.recipe" && entries "$requirements")" \
    add_to_test_venv "$requirements"
}

unpack_packages() {
  local file
  command -v apt-get >/dev/null || die "the cluster tests take ${*:2} from apt."
  say "Unpacking into $1, without installing: ${*:2}"
  rm -rf "$1"
  mkdir "$1"
  cd "$1" || exit
  # A failure most often means that the lists name a version that has been replaced.
  apt-get download -qq "${@:2}" || { as_root apt-get update -qq && apt-get download -qq "${@:2}"; }
  for file in *.deb; do dpkg-deb --extract "$file" .; done
  rm ./*.deb
}

need_daemons() {
  local packages
  need_packages scripts/packages/daemon-libraries.txt
  mapfile -t packages < <(entries scripts/packages/daemons.txt)
  provide "$cache/daemons" "${packages[*]}" unpack_packages "$cache/daemons" "${packages[@]}"
}

install_npm_packages() {
  say "Installing with npm into $1: ${*:2}"
  rm -rf "$1"
  mkdir "$1"
  npm install --prefix "$1" --save-exact --ignore-scripts --no-audit --no-fund --loglevel error \
    "${@:2}"
}

# Claude Code's install script, which puts its binary in place, is the only one that we run.
install_clients() {
  install_npm_packages "$@"
  (cd "$1/node_modules/@anthropic-ai/claude-code" && node install.cjs)
}

# provide_npm DIRECTORY SECTION INSTALLER: gathers a section of every test/e2e/*/package.json.
provide_npm() {
  local listed packages
  listed=$(node scripts/npm_dependencies.js "$2" test/e2e/*/package.json)
  mapfile -t packages <<<"$listed"
  provide "$1" "$listed" "$3" "$1" "${packages[@]}"
}

need_npm_packages() {
  export SANDCELL_TEST_NPM=$cache/npm
  provide_npm "$SANDCELL_TEST_NPM" dependencies install_npm_packages
}

# Codex, Claude Code and the conformance suite are large, and only the full tests run them.
need_clients() {
  export SANDCELL_TEST_CLIENTS=$cache/clients
  provide_npm "$SANDCELL_TEST_CLIENTS" devDependencies install_clients
}

install_conda_prefix() {
  command -v micromamba >/dev/null ||
    die "the full tests take ${*:2} from conda-forge. Put micromamba on PATH and try again."
  say "Installing from conda-forge into $1: ${*:2}"
  rm -rf "$1"
  micromamba create --quiet --yes --root-prefix "$cache/mamba" --prefix "$1" \
    --override-channels --channel conda-forge "${@:2}" </dev/null
}

need_conda_interpreters() {
  local name packages pythons='' rs=''
  while read -r name packages; do
    # shellcheck disable=SC2086 # One word for each package.
    provide "$cache/$name" "$packages" install_conda_prefix "$cache/$name" $packages
    case $name in
      python-*) pythons+=:$cache/$name ;;
      r-*) rs+=:$cache/$name ;;
      node-*) export SANDCELL_TEST_NODE=$cache/$name ;;
      ellmer) export SANDCELL_TEST_ELLMER=$cache/$name ;;
    esac
  done < <(entries scripts/packages/conda.txt)
  export SANDCELL_TEST_PYTHONS=${pythons#:} SANDCELL_TEST_RS=${rs#:}
}
