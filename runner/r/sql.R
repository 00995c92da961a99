# SQL cells on a DBI connection. Transactions are left to the driver and the user.

selected_connection <- NULL

sql_connection <- function(connection) {
  if (missing(connection)) {
    return(runtime$selected_connection)
  }
  if (!is.null(connection) && !inherits(connection, "DBIConnection")) {
    stop("expected a DBI connection or NULL, but got ", class(connection)[[1L]], call. = FALSE)
  }
  answer <- ask(if (is.null(connection)) "sql-default" else "sql-here")
  if (answer != "ok") stop(sub("^error\n", "", answer), call. = FALSE)
  runtime$selected_connection <- connection
  invisible(connection)
}

# Serves `S`. Returns whether every statement succeeded.
serve_sql <- function(code) {
  if (is.null(runtime$selected_connection)) {
    message(
      "Error: the connection was lost when R was restored. ",
      "Pass a new one, or NULL for the default database, to .console$sql_connection()"
    )
    return(FALSE)
  }
  show_warning <- function(warning) {
    message("Warning: ", conditionMessage(warning))
    tryInvokeRestart("muffleWarning")
  }
  statements <- without_jit(split_sql(from_utf8(code)))
  tryCatch(
    withCallingHandlers(run_statements(statements), warning = show_warning),
    error = function(error) {
      message("Error: ", trimws(conditionMessage(error)))
      FALSE
    }
  )
}

run_statements <- function(statements) {
  gap <- character()
  for (statement in statements) {
    lines <- run_statement(runtime$selected_connection, statement)
    if (length(lines) == 0L) next
    writeLines(c(gap, lines))
    gap <- ""
  }
  TRUE
}

run_statement <- function(connection, statement) {
  verb <- statement$words[[1L]]
  changes_rows <- verb %in% c("insert", "update", "delete", "merge", "replace")
  defines <- verb %in% c("create", "drop", "alter", "begin", "commit", "rollback")
  if (defines || (changes_rows && !"returning" %in% statement$words)) {
    affected <- DBI::dbExecute(connection, statement$text)
    return(if (changes_rows) sprintf("(%s affected)", count_of(affected, "row")))
  }
  result <- DBI::dbSendQuery(connection, statement$text)
  on.exit(suspendInterrupts(DBI::dbClearResult(result)))
  if (NROW(DBI::dbColumnInfo(result)) == 0L) {
    return(NULL)
  }
  rows <- DBI::dbFetch(result, n = preview_rows)
  preview_lines(rows, complete = nrow(rows) < preview_rows || DBI::dbHasCompleted(result))
}
