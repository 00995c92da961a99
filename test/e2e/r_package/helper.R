# testthat loads this before each file. The deadline only ends a hang.
wait_ms <- 120000L

until <- function(condition) {
  deadline <- Sys.time() + wait_ms / 1000
  while (!condition()) {
    if (Sys.time() > deadline) stop("timed out waiting for ", deparse1(body(condition)))
    Sys.sleep(0.02)
  }
}

# A directory with the given files, whose names are relative paths.
new_project <- function(...) {
  project <- file.path(tempfile("work-"), "my project")
  dir.create(project, recursive = TRUE)
  files <- c(...)
  for (name in names(files)) {
    dir.create(dirname(file.path(project, name)), showWarnings = FALSE, recursive = TRUE)
    writeLines(files[[name]], file.path(project, name))
  }
  project
}

text_of <- function(send, ...) as.character(send(..., timeout_ms = wait_ms))

# Whether the operating system lets Python open the file.
can_open <- function(send, path, mode) {
  cell <- "try:\n  open('%s', '%s').close(); print('opened')\nexcept OSError:\n  print('refused')"
  startsWith(text_of(send, python = sprintf(cell, path, mode)), "opened")
}

# Polls until the output, which begins with `seen`, holds `marker`.
poll_until <- function(send, marker, seen) {
  until(function() {
    if (grepl(marker, seen, fixed = TRUE)) {
      return(TRUE)
    }
    if (!grepl("[running", seen, fixed = TRUE) || grepl("[idle", seen, fixed = TRUE)) stop(seen)
    seen <<- paste(seen, send(timeout_ms = 100L))
    FALSE
  })
}
