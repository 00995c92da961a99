# Prints settings as an outline of what was given.

outline <- function(entries) {
  lines <- Map(
    function(key, value) {
      shown <- if (key == "environment") format_environment(value) else format_value(value)
      c(trimws(paste0(key, ": ", shown[[1L]])), shown[-1L])
    },
    if (is.null(names(entries))) as.character(seq_along(entries)) else names(entries),
    entries
  )
  paste0("  ", unlist(lines), recycle0 = TRUE)
}

# The first line goes beside the key, and any others beneath it.
format_value <- function(value) {
  if (S7_inherits(value, Settings)) {
    format(value)
  } else if (is.null(value)) {
    "NULL"
  } else if (length(value) == 0L) {
    "(empty)"
  } else if (is.list(value)) {
    c("", outline(value))
  } else {
    toString(if (is.character(value)) quoted(value) else value)
  }
}

# A variable may hold a secret, and printed output ends up in logs and reports.
format_environment <- function(value) {
  if (length(value) == 0L) "(empty)" else paste(toString(names(value)), "(values not shown)")
}

format_settings <- function(x, ...) {
  c(sprintf("<%s>", prop(S7_class(x), "name")), outline(given_properties(x)))
}

print_settings <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}
