#!/usr/bin/env bash
# flaky.sh PYTEST ARGS...: runs pytest, and tells a broken test from one that lost a rare race.
#
# Thousands of tests drive real processes on a shared machine. If at most three fail, each is run
# five more times and has to pass all five. The first failure stays in the log, and is a bug to fix.
set -euo pipefail

most_failures=3
repeats=5
memory=$(mktemp -d)
trap 'rm -rf "$memory"' EXIT

status=0
"$@" -o cache_dir="$memory" || status=$?
((status == 1)) || exit "$status"

mapfile -t failed < <(/usr/bin/python3 -c \
  'import json, sys; print(*json.load(open(sys.argv[1])), sep="\n")' "$memory/v/cache/lastfailed")
((${#failed[@]} >= 1 && ${#failed[@]} <= most_failures)) || exit 1

for ((round = 0; round < repeats; ++round)); do "$1" --quiet -p no:cacheprovider "${failed[@]}"; done
printf "FLAKY: %s failed once, and then passed $repeats times\n" "${failed[@]}"
