# Makes a sound session of a paused copy. See "Checkpoints" in docs/worker-protocol.md.

most_names <- 12L

# The package drops to one thread in any fork.
note_data_table_threads <- function(...) {
  if (isNamespaceLoaded("data.table")) {
    runtime$data_table_threads <- asNamespace("data.table")$getDTthreads(FALSE)
  }
  raw()
}

restore_data_table_threads <- function(count) {
  if (!is.null(count) && isNamespaceLoaded("data.table")) {
    asNamespace("data.table")$setDTthreads(count)
  }
}

# Serves `U`. Returns what the model has to know.
wake <- function(...) {
  silently({
    restore_data_table_threads(runtime$data_table_threads)
    if (!is.null(runtime$devices)) resume_plots()
    descriptors <- list_descriptors()
    lost <- retire_connections(descriptors)
    charToRaw(name_all("No longer open:", unique(lost)))
  })
}

silently <- function(code) {
  without_jit(suppressMessages(suppressWarnings(code)))
}

# The paths of what was open at the fork, as `open` or `dead` files and `stream`s, which are dead.
list_descriptors <- function() {
  bytes <- .Call(c_list_descriptors)
  entries <- readBin(bytes, "character", sum(bytes == 0L))
  fates <- factor(sub(":.*", "", entries, useBytes = TRUE), c("open", "dead", "stream"))
  split(sub("^[a-z]+:", "", entries, useBytes = TRUE), fates)
}

name_all <- function(heading, names) {
  if (length(names) == 0L) {
    return("")
  }
  more <- length(names) - most_names
  if (more > 0L) names <- c(names[seq_len(most_names)], sprintf("and %d more", more))
  paste(heading, toString(encodeString(names)))
}
