# R reads a dead descriptor as the end of a file, and drops what is written to it. So a connection
# that did not survive a fork has to be made to fail aloud.

memory_classes <- c("terminal", "textConnection", "rawConnection")
file_classes <- c("file", "gzfile", "bzfile", "xzfile", "zstdfile", "gzcon", "unz")

# Returns the names of all that is dead, be it R's connection or a package's descriptor.
retire_connections <- function(descriptors) {
  if (length(descriptors$dead) + length(descriptors$stream) == 0L) {
    return(character())
  }
  about <- lapply(getAllConnections(), function(number) c(summary.connection(number), id = number))
  lost <- Filter(function(each) is_lost(each, descriptors), about)
  for (each in lost) retire_connection(each$id, each$description)
  streams <- Filter(function(each) !each$class %in% file_classes, lost)
  others <- length(descriptors$stream) - length(streams)
  c(
    vapply(lost, name_connection, ""),
    basename(descriptors$dead),
    if (others > 0L) "the pipes and sockets of packages"
  )
}

is_lost <- function(about, descriptors) {
  if (about$opened != "opened" || about$class %in% memory_classes) {
    return(FALSE)
  }
  if (!about$class %in% file_classes) {
    return(TRUE)
  }
  path <- path_of(about)
  if (path == "stdin" || grepl("^/dev/(null|zero|u?random|std(in|out|err))$", path)) {
    return(FALSE)
  }
  # The working directory may have changed since, so only the file's own name can be compared.
  names <- basename(c(path, normalizePath(path, mustWork = FALSE)))
  any(names %in% file_names(descriptors$dead)) || !any(names %in% file_names(descriptors$open))
}

path_of <- function(about) {
  switch(about$class,
    gzcon = sub("^gzcon\\((.*)\\)$", "\\1", about$description),
    unz = sub(":[^:]*$", "", about$description),
    about$description
  )
}

# file("") makes a file whose name begins with Rf, and removes it at once.
file_names <- function(paths) {
  sub("^Rf[0-9a-f]+ \\(deleted\\)$| \\(deleted\\)$", "", basename(paths))
}

name_connection <- function(about) {
  if (about$class %in% file_classes && nzchar(about$description)) {
    return(basename(path_of(about)))
  }
  sprintf("%s(%s)", about$class, about$description)
}

retire_connection <- function(number, description) {
  if (sink.number("message") == number) sink(type = "message")
  while (number %in% getAllConnections()) {
    # close() refuses a sink that lies below another, but leaves the topmost one dangling.
    if (stdout() != number) try(close(getConnection(number)), silent = TRUE)
    if (!number %in% getAllConnections() || sink.number() == 0L) break
    try(sink(), silent = TRUE)
  }
  occupy_connection(number, description)
}

# A variable holds just the number, which R would give to the next connection that is opened.
occupy_connection <- function(number, description) {
  fillers <- list()
  while (!number %in% getAllConnections()) {
    made <- file(file.path("/lost when the session was restored", basename(description)))
    if (made == number) {
      runtime$placeholders <- c(runtime$placeholders, list(made))
    } else {
      fillers <- c(fillers, list(made))
    }
  }
  lapply(fillers, close)
}
