# Building the packages of a plan, each into a library of its own.

telling_line <- "error|not found|no such file|cannot|unable to|failed|denied|read-only"

# Returns the home of each package that is not the user's own, by name.
install_plan <- function(plan, places) {
  managed <- Filter(function(package) package$origin != "user", plan)
  homes <- vapply(managed, function(package) {
    if (package$origin == "kept") package$home else home_in_store(places$store, package, plan)
  }, "")
  absent <- which(!dir.exists(homes))
  for (step in seq_along(absent)) {
    package <- managed[[absent[[step]]]]
    home <- homes[[package$name]]
    if (dir.exists(home)) next # Another server has built it meanwhile.
    message(sprintf("Installing %s (%d of %d)", package$label, step, length(absent)))
    publish(build_package(package, c(homes[dir.exists(homes)], places$libraries), places), home)
  }
  homes
}

build_package <- function(package, libraries, places) {
  file <- fetch_package(places$repositories, package$name, package$version)
  if (is.null(file)) fail("Cannot download ", package$label, ".")
  draft <- make_directory(file.path(places$store$scratch, "built", package$name))
  Sys.setenv(R_LIBS = paste(c(draft, libraries), collapse = ":"))
  if (!nzchar(Sys.getenv("MAKEFLAGS"))) Sys.setenv(MAKEFLAGS = paste0("-j", build_jobs()))
  # INSTALL knows a binary when it sees one, but tries to load only what it has built.
  run_r(package, c("CMD", "INSTALL", paste0("--library=", draft), file))
  run_r(package, c("--no-echo", "-e", sprintf("invisible(loadNamespace('%s'))", package$name)))
  current <- Find(runs_on_this_r, current_packages(places$repositories, package$name))
  if (!is.null(current) && current$version != package$version) {
    file.create(file.path(draft, archived_mark))
  }
  draft
}

# A C++ compiler can take a gigabyte.
build_jobs <- function() {
  min(max(length(parallel::mcaffinity()), 1L), 4L)
}

run_r <- function(package, arguments) {
  log <- tempfile()
  r <- file.path(R.home("bin"), "R")
  if (system2(r, shQuote(c("--vanilla", arguments)), stdout = log, stderr = log) != 0L) {
    lines <- iconv(readLines(log, warn = FALSE), "UTF-8", "UTF-8", sub = "byte")
    message(paste(telling_part(lines), collapse = "\n"))
    fail("Cannot install ", package$label, ".")
  }
}

# A compiler's first error is the cause, and may be far from the end of the log.
telling_part <- function(lines) {
  lines <- lines[nzchar(trimws(lines)) & !startsWith(lines, "* removing")]
  causes <- c(grep("error:", lines, fixed = TRUE), grep(telling_line, lines, ignore.case = TRUE))
  around_cause <- causes[1L] + -2L:9L
  numbers <- seq_along(lines)
  shown <- numbers[numbers %in% around_cause | numbers > length(lines) - 14L]
  paste0(ifelse(diff(c(shown[1L], shown)) > 1L, "...\n", ""), lines[shown])
}
