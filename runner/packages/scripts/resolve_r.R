# Prepares a library that, in front of the user's own, satisfies a list of R requirements.
#
#   Rscript --vanilla resolve_r.R --cache DIR --result FILE [--library DIR]... [--repository URL]...
#     [--keep DIR]... -- REQUIREMENT...
#
# The result has a line `path=DIR`, or none if the user's libraries are enough. This needs only R's
# base packages, and uses the network only for what is neither installed nor in the cache.

source_parts <- function() {
  script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)[[1L]])
  directory <- file.path(dirname(gsub("~+~", " ", script, fixed = TRUE)), "r")
  for (part in list.files(directory, "[.]R$", full.names = TRUE)) sys.source(part, globalenv())
}

fail <- function(...) {
  stop(..., call. = FALSE)
}

read_arguments <- function(words) {
  end <- match("--", words, nomatch = length(words) + 1L)
  pairs <- matrix(words[seq_len(end - 1L)], nrow = 2L)
  given <- function(flag) pairs[2L, pairs[1L, ] == flag]
  if (length(given("--cache")) != 1L || length(given("--result")) != 1L) {
    fail("--cache and --result are needed, once each")
  }
  list(
    cache = given("--cache"), result = given("--result"), libraries = given("--library"),
    repositories = given("--repository"), keep = given("--keep"),
    requirements = words[-seq_len(end)]
  )
}

main <- function(arguments) {
  wanted <- do.call(rbind, lapply(arguments$requirements, parse_requirement))
  urls <- choose_repositories(arguments$repositories)
  store <- open_store(arguments$cache, urls)
  on.exit(unlink(store$scratch, recursive = TRUE))
  places <- list(
    keep = arguments$keep, libraries = unique(c(arguments$libraries, .libPaths())),
    store = store, repositories = open_repositories(urls, store$scratch)
  )
  homes <- install_plan(make_plan(wanted, places), places)
  lines <- if (length(homes) > 0L) paste0("path=", link_library(store, homes))
  writeLines(as.character(lines), arguments$result)
}

invisible(compiler::enableJIT(0L)) # Compiling this script would take longer than running it.
source_parts()
options(warn = 1L, useFancyQuotes = FALSE)
tryCatch(main(read_arguments(commandArgs(trailingOnly = TRUE))), error = function(error) {
  message(conditionMessage(error))
  quit(status = 1L)
})
