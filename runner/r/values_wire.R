# The file in which a value crosses: R's own vectors and attributes, as plain buffers.

# In the order of runner/python/_sandcell/values/wire.py.
wire_types <- c("NULL", "logical", "integer", "double", "complex", "raw", "character", "list")

save_value <- function(value, path, name) {
  value <- plain_value(value, name)
  # Appending, because ext4 writes a file that was truncated to disk as it is closed.
  file <- file(path, "ab", raw = TRUE)
  on.exit(close(file))
  # A full disk is only a warning to writeBin().
  withCallingHandlers(write_vector(value, file), warning = function(warning) {
    stop("cannot write ", path, ": ", conditionMessage(warning), call. = FALSE)
  })
}

load_value <- function(path, name) {
  file <- file(path, "rb", raw = TRUE)
  on.exit(close(file))
  read_vector(file, name)
}

write_vector <- function(x, file) {
  extra <- attributes(x)
  if (is.data.frame(x)) extra$row.names <- .row_names_info(x, 0L)
  if (!is.null(extra)) attributes(x) <- NULL
  writeBin(as.double(c(match(typeof(x), wire_types) - 1L, length(x), length(extra))), file)
  if (is.list(x)) {
    for (item in x) write_vector(item, file)
  } else if (is.character(x)) {
    write_text(x, file)
  } else if (length(x) > 0L) {
    writeBin(x, file)
  }
  if (length(extra) > 0L) write_text(names(extra), file)
  for (attribute in extra) write_vector(attribute, file)
}

write_text <- function(x, file) {
  bytes <- writeBin(enc2utf8(x), raw(), useBytes = TRUE)
  missing <- if (anyNA(x)) which(is.na(x)) else integer()
  writeBin(as.double(c(length(bytes), length(missing))), file)
  writeBin(bytes, file)
  writeBin(missing, file)
}

read_vector <- function(file, name) {
  header <- readBin(file, "double", 3L)
  type <- wire_types[[header[[1L]] + 1L]]
  x <- switch(type,
    `NULL` = NULL,
    list = read_vectors(file, header[[2L]], name),
    character = read_text(file, header[[2L]]),
    readBin(file, type, header[[2L]])
  )
  if (header[[3L]] == 0) {
    return(x)
  }
  keys <- read_text(file, header[[3L]])
  attributes(x) <- `names<-`(read_vectors(file, header[[3L]], name), keys)
  revive(x, name)
}

read_vectors <- function(file, count, name) {
  lapply(seq_len(count), function(i) read_vector(file, name))
}

read_text <- function(file, count) {
  header <- readBin(file, "double", 2L)
  # From a connection, readBin() would take a byte at a time and cut long strings.
  x <- readBin(readBin(file, "raw", header[[1L]]), "character", count)
  if (!l10n_info()[["UTF-8"]]) Encoding(x) <- "UTF-8"
  x[readBin(file, "integer", header[[2L]])] <- NA_character_
  x
}
