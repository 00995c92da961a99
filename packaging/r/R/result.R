# What a call returns. ellmer takes a string or a list of its own content objects, so a result is
# one of those, with a class that makes it readable at the prompt.

as_content <- function(block) {
  if (block[["type"]] == "image") {
    ellmer::ContentImageInline(type = block[["mimeType"]], data = block[["data"]])
  } else {
    ellmer::ContentText(block[["text"]])
  }
}

is_plot <- function(content) S7_inherits(content, ellmer::ContentImageInline)

result_text <- function(contents, describe_plot = function(plot) "[plot]") {
  describe <- function(content) {
    if (is_plot(content)) describe_plot(content) else sub("\n$", "", prop(content, "text"))
  }
  paste(vapply(contents, describe, ""), collapse = "\n")
}

# `reply` is the result of tools/call.
as_result <- function(reply) {
  contents <- lapply(reply[["content"]], as_content)
  value <- if (any(vapply(contents, is_plot, NA))) contents else result_text(contents)
  result <- structure(value, class = c("sandcell_result", class(value)))
  if (isTRUE(reply[["isError"]])) {
    stop(errorCondition(as.character(result), result = result, class = "sandcell_call_error"))
  }
  result
}

save_plot <- function(plot) {
  file <- tempfile("plot-", fileext = ".png")
  writeBin(jsonlite::base64_dec(prop(plot, "data")), file)
  sprintf("[plot: %s]", file)
}

as.character.sandcell_result <- function(x, ...) if (is.list(x)) result_text(x) else unclass(x)

print.sandcell_result <- function(x, ...) {
  writeLines(if (is.list(x)) result_text(x, save_plot) else unclass(x))
  invisible(x)
}
