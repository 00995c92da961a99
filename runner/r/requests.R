# Questions to the server and requests from the other worker. See docs/worker-protocol.md.

as_bytes <- function(x) {
  if (is.raw(x)) x else charToRaw(enc2utf8(x))
}

# The answer is raw if the subject is, and otherwise a string.
ask <- function(topic, subject = "") {
  answer <- .Call(c_ask, c(as_bytes(paste0(topic, "\n")), as_bytes(subject)))
  if (is.raw(subject)) answer else from_utf8(answer)
}

answer_peer <- function(request) {
  as_bytes(tryCatch(
    serve_peer(from_utf8(request)),
    error = function(error) paste0("error\n", conditionMessage(error)),
    interrupt = function(interrupt) "interrupted"
  ))
}

open_proxy <- function() {
  runtime$proxy <- py_proxy()
  .Call(c_watch_proxy)
  runtime$proxy
}

# Reading an active binding would run its code.
drop_copied_proxy <- function() {
  workspace <- globalenv()
  if (!exists("py", workspace, inherits = FALSE) || bindingIsActive("py", workspace)) {
    return()
  }
  if (identical(workspace$py, runtime$proxy)) rm("py", envir = workspace)
}
