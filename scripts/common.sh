# shellcheck shell=bash
# Messages, and the cache in which every clone on this machine finds its tools.

cache=$(realpath --canonicalize-missing --no-symlinks "${SANDCELL_DEV_CACHE:-/var/tmp/sandcell-dev}")

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'dev: %s\n' "$*" >&2
  exit 1
}

usage_error() {
  printf 'dev: %s. See ./dev help.\n' "$*" >&2
  exit 2
}

# Prints the lines of the given lists, without comments and blank lines.
entries() { sed -E 's/\s*#.*//; /^\s*$/d' "$@"; }

# We run programs from the cache, and anyone can make a directory in /var/tmp.
open_cache() {
  umask 022 # The tests also run as another user, who has to read the tools.
  mkdir -p "$cache"
  if [[ -z $(find "$cache" -maxdepth 0 -type d -uid "$EUID" ! -perm /022) ]]; then
    die "$cache is not a directory that only you can write. Set SANDCELL_DEV_CACHE to one that is."
  fi
}

# sources [PATTERN...]: prints the project's files, including those not yet committed.
sources() {
  git ls-files --cached --others --exclude-standard --deduplicate -- "$@" |
    while read -r path; do if [[ -e $path ]]; then echo "$path"; fi; done
}
