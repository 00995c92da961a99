# shellcheck shell=bash
# Completion for sandcell. The program knows its own commands and options, so this only asks it.

_sandcell() {
  local line=${COMP_LINE:0:COMP_POINT} words
  read -ra words <<<"$line" # COMP_WORDS would split KEY=VALUE.
  if [[ $line == *' ' ]]; then words+=(''); fi
  mapfile -t COMPREPLY < <("$1" __complete "${words[@]:1}" 2>/dev/null | cut -f1)
}

complete -o default -F _sandcell sandcell
