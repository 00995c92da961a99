# JSON-RPC over a server's standard streams, one request at a time.
#
# The user may interrupt at any moment, so whatever is half sent or half read is kept in the
# connection, and the next request carries on from there.

kept_log_lines <- 10L

new_connection <- function(process) {
  list2env(parent = emptyenv(), list(
    process = process,
    last_id = 0L,
    unsent = raw(),
    pieces = character(), # Of a line whose end has not come yet.
    log = character(),
    ended = FALSE
  ))
}

post <- function(connection, message) {
  line <- paste0(to_json(c(list(jsonrpc = "2.0"), message)), "\n")
  connection$unsent <- c(connection$unsent, charToRaw(enc2utf8(line)))
}

write_some <- function(connection) {
  if (length(connection$unsent) > 0L) {
    # Writing fails once the server has gone, and reading then says why.
    connection$unsent <- tryCatch(
      connection$process$write_input(connection$unsent),
      error = function(error) raw()
    )
  }
}

read_lines <- function(connection) {
  piece <- connection$process$read_output()
  if (nzchar(piece)) connection$pieces <- c(connection$pieces, piece)
  if (!grepl("\n", piece, fixed = TRUE)) {
    return(character())
  }
  lines <- strsplit(paste(connection$pieces, collapse = ""), "\n", fixed = TRUE)[[1L]]
  whole <- seq_len(length(lines) - !endsWith(piece, "\n"))
  connection$pieces <- lines[-whole]
  lines[whole]
}

# Warnings, such as of a grant that was skipped, are for the user. The rest explains an exit.
read_log <- function(connection) {
  lines <- connection$process$read_error_lines()
  # The user wrote a ConsoleConfig, and has never seen the file that carried it.
  lines <- sub(": /[^:]*/ConsoleConfig-[0-9a-f]+\\.json:1", ": ConsoleConfig", lines)
  connection$log <- utils::tail(c(connection$log, lines), kept_log_lines)
  for (line in lines[startsWith(lines, "sandcell: warning:")]) message(line)
  invisible(lines)
}

# Waits briefly, moves what can be moved in both directions, and returns the messages that came.
exchange <- function(connection) {
  suspendInterrupts(write_some(connection))
  connection$process$poll_io(if (length(connection$unsent) > 0L) 1L else 200L)
  lines <- suspendInterrupts(read_lines(connection))
  read_log(connection)
  lapply(lines, jsonlite::parse_json)
}

# Cancelling a request interrupts the cell that it submitted.
cancel <- function(connection, id) {
  post(connection, list(method = "notifications/cancelled", params = list(requestId = id)))
  while (length(connection$unsent) > 0L) exchange(connection)
}

stop_as_ended <- function(connection) {
  connection$ended <- TRUE
  connection$process$wait(5000L)
  while (length(read_log(connection)) > 0L) next
  status <- connection$process$get_exit_status()
  cause <- if (isTRUE(status < 0L)) {
    sprintf("was killed by signal %d", -status)
  } else {
    paste(c("ended", sprintf("with status %d", status)), collapse = " ")
  }
  summary <- paste0("The sandcell server ", cause, ".")
  stop(errorCondition(
    paste(c(summary, connection$log), collapse = "\n"),
    class = "sandcell_server_error"
  ))
}

# A request that is too large to read is refused without its id.
answers <- function(reply, id) {
  is.null(reply[["method"]]) && (is.null(reply[["id"]]) || identical(reply[["id"]], id))
}

request <- function(connection, method, params = list()) {
  id <- connection$last_id <- connection$last_id + 1L
  post(connection, list(id = id, method = method, params = as_mapping(params)))
  reply <- NULL
  on.exit(if (is.null(reply) && !connection$ended) cancel(connection, id))
  while (is.null(reply)) {
    if (!connection$process$is_incomplete_output()) stop_as_ended(connection)
    reply <- Find(function(each) answers(each, id), exchange(connection))
  }
  if (!is.null(reply[["error"]])) {
    stop(errorCondition(reply[["error"]][["message"]], class = "sandcell_call_error"))
  }
  reply[["result"]]
}
