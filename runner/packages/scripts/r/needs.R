# What is asked of packages. Needs are rows of `name`, `operator`, `version` and `by` (who asks).
# A need for any version has an empty operator.

name_pattern <- "[A-Za-z][A-Za-z0-9.]*"
version_pattern <- "[0-9]+(?:[.-][0-9]+)*"

parse_needs <- function(texts, by) {
  pattern <- sprintf("^(%s)(?:(==|>=|<=|!=|>|<)(%s))?$", name_pattern, version_pattern)
  texts <- gsub("[[:space:]()]", "", texts)
  valid <- grepl(pattern, texts, perl = TRUE)
  part <- function(number) sub(pattern, paste0("\\", number), texts[valid], perl = TRUE)
  data.frame(name = part(1L), operator = part(2L), version = part(3L), by = rep(by, sum(valid)))
}

# As in "cli", "cli==3.6.1", "cli@3.6.1", "cli (>= 3.0)" and "cli>=3.0,<4".
parse_requirement <- function(text) {
  name <- sub("[^A-Za-z0-9.].*", "", text)
  bounds <- strsplit(sub("^ *@", "==", substring(text, nchar(name) + 1L)), ",", fixed = TRUE)[[1L]]
  needs <- parse_needs(paste0(name, bounds), "the requirements")
  if (nrow(needs) != max(length(bounds), 1L) || any(needs$name != name)) {
    fail(dQuote(text), " is not a package's name with an optional version, as in cli==3.6.1")
  }
  needs
}

# `fields` are those of a DESCRIPTION file or a repository's index.
describe_package <- function(fields, ...) {
  label <- paste(fields[["Package"]], fields[["Version"]])
  needs_in <- function(keys) parse_needs(unlist(strsplit(fields[keys], ",", fixed = TRUE)), label)
  list(
    name = fields[["Package"]], version = fields[["Version"]], label = label,
    needs = needs_in(c("Depends", "Imports")), links = needs_in("LinkingTo"), ...
  )
}

# Not Meta/package.rds, for reading that can run code.
read_package <- function(directory, ...) {
  file <- file.path(directory, "DESCRIPTION")
  if (file.exists(file)) describe_package(read.dcf(file)[1L, ], ...)
}

meets <- function(version, needs) {
  bounds <- needs[nzchar(needs$operator), ]
  holds <- function(operator, bound) {
    match.fun(operator)(padded_version(version), padded_version(bound))
  }
  all(unlist(Map(holds, bounds$operator, bounds$version)))
}

# So that 4 and 4.0.0 are equal.
padded_version <- function(text) {
  numeric_version(sub("([.-]0+)+$", "", text))
}

runs_on_this_r <- function(package) {
  meets(as.character(getRversion()), package$needs[package$needs$name == "R", ])
}

describe_needs <- function(needs) {
  bounds <- ifelse(nzchar(needs$operator), paste0(" ", needs$operator, " ", needs$version), "")
  toString(unique(sprintf("%s%s (for %s)", needs$name, bounds, needs$by)))
}
