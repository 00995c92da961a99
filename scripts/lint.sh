# shellcheck shell=bash
# The linters and formatters. A linter is a lint_NAME function and its name here, quickest first.

linters=(clang-format ruff shellcheck mypy lintr tidy)

# on_sources PATTERN COMMAND...: runs COMMAND on the project's files that match.
on_sources() { sources "$1" | xargs --no-run-if-empty -d '\n' "${@:2}"; }

lint_clang-format() { on_sources '*.[ch]pp' clang-format-19 --dry-run --Werror; }

lint_ruff() { "$venv/bin/ruff" check --quiet && "$venv/bin/ruff" format --quiet --diff; }

lint_shellcheck() {
  shellcheck --external-sources --check-sourced dev .ci/run scripts/flaky.sh \
    packaging/completions/*.bash test/e2e/packaging/*.sh
}

# The worker is checked for the oldest Python that mypy knows; ruff holds its syntax to 3.9.
lint_mypy() {
  local status=0
  "$venv/bin/mypy" --python-version 3.10 runner/python || status=1
  "$venv/bin/mypy" || status=1
  return "$status"
}

lint_lintr() { on_sources '*.R' Rscript --vanilla scripts/lint.R; }

lint_tidy() {
  local tidy=("$venv/bin/python" scripts/tidy.py --build build --cache "$cache/tidy")
  if (($#)); then "${tidy[@]}" "$@"; else on_sources '*.cpp' "${tidy[@]}"; fi
}

need_lint_tools() {
  need_packages scripts/packages/lint.txt
  need_test_venv
}

dev_lint() {
  local names=("$@") files=() failed=() name
  if [[ ${1:-} == tidy && ${2:-} == *.* ]]; then names=(tidy) files=("${@:2}"); fi
  ((${#names[@]})) || names=("${linters[@]}")
  for name in "${names[@]}"; do
    [[ " ${linters[*]} " == *" $name "* ]] || usage_error "unknown linter \"$name\""
  done

  need_lint_tools
  if [[ " ${names[*]} " == *" tidy "* ]]; then configure release; fi
  for name in "${names[@]}"; do
    say "Linting with $name"
    "lint_$name" "${files[@]}" || failed+=("$name")
  done
  ((${#failed[@]} == 0)) || die "these linters failed: ${failed[*]}"
}

dev_format() {
  (($# == 0)) || usage_error "format takes no arguments"
  need_lint_tools
  on_sources '*.[ch]pp' clang-format-19 -i
  "$venv/bin/ruff" check --quiet --select I --fix
  "$venv/bin/ruff" format --quiet
}
