# The default graphics device, whose pages come back as images.
#
# It is an ordinary png() device, which writes a page's file when the next page begins or the
# device closes. A page that is still open is drawn again from its display list on a second device,
# so that a later cell can add to it.

devices <- list()
worker_pid <- Sys.getpid()
busy <- FALSE

# Runs our bookkeeping: never inside itself or in a fork, and without the cost of compiling it.
housekeeping <- function(code) {
  if (runtime$busy || Sys.getpid() != worker_pid) {
    return(invisible())
  }
  jit_level <- compiler::enableJIT(0L)
  on.exit({
    runtime$busy <- FALSE
    compiler::enableJIT(jit_level)
  })
  runtime$busy <- TRUE
  code
  invisible()
}

open_device <- function(width, height) {
  show_open_plots()
  size <- size_from_options()
  if (is.numeric(width)) size$width <- width
  if (is.numeric(height)) size$height <- height
  invisible(add_device(size))
}

add_device <- function(size) {
  device <- new.env(parent = emptyenv())
  device$options <- size_from_options()
  device$size <- fit_size(size)
  device$pattern <- paste0(escape_format(scratch_path()), "-%d.png")
  open_png(device$pattern, device$size)
  grDevices::dev.control("enable")
  device$number <- grDevices::dev.cur()
  turn_to_page(device, 1L)
  runtime$devices <- c(runtime$devices, device)
  .Call(c_watch_device, device$number)
  device
}

turn_to_page <- function(device, page) {
  device$page <- page
  device$path <- sprintf(device$pattern, page)
  device$shown <- NULL # The image last sent of this page.
  device$nothing_new <- FALSE # Whether the finished page is known to have been sent already.
  device$recording <- NULL # For drawing it smaller, should its file be too large.
}

# A number is used again once its device has closed.
is_open <- function(device) {
  entry <- as.list(baseenv()$.Devices)[device$number][[1L]]
  identical(attr(entry, "filepath"), device$pattern)
}

current_device <- function() {
  Find(function(device) device$number == grDevices::dev.cur() && is_open(device), runtime$devices)
}

record_page <- function(device) {
  device$recording <- with_device(device$number, grDevices::recordPlot())
}

may_be_too_large <- function(size) {
  4 * size$width * size$height * size$dpi^2 > most_bytes
}

show_page <- function(device, image) {
  if (!identical(image, device$shown)) send_within_limits(image, device$recording, device$size)
  device$shown <- image
}

send_finished_pages <- function() {
  for (device in runtime$devices) {
    while (has_content(device$path)) {
      image <- take_file(device$path)
      finished <- as.environment(as.list(device))
      turn_to_page(device, device$page + 1L)
      if (!finished$nothing_new) show_page(finished, image)
    }
    if (!is_open(device)) .Call(c_forget_device, device$number)
  }
  runtime$devices <- Filter(is_open, runtime$devices)
}

send_open_page <- function(device) {
  if (.Call(c_device_changed, device$number)) {
    .Call(c_watch_device, device$number)
    if (file.exists(device$path)) {
      show_page(device, render(record_page(device), device$size))
    }
  }
}

# Like resizing a window: replaying the page brings along par() and layout().
reopen <- function(device) {
  size <- size_from_options()
  recording <- record_page(device)
  grDevices::dev.off()
  send_finished_pages()
  reopened <- add_device(size)
  if (length(recording[[1L]]) > 0L) replay_quietly(recording)
  reopened$nothing_new <- file.exists(reopened$path)
}

prepare_for_drawing <- function(device, starts_page) {
  if (is.null(device)) {
    return()
  }
  grDevices::devAskNewPage(FALSE) # Nobody needs time to look: every page is kept.
  if (!starts_page) {
    return()
  }
  if (file.exists(device$path)) {
    device$nothing_new <- !.Call(c_device_changed, device$number)
    if (may_be_too_large(device$size)) record_page(device)
  }
  lost_directory <- !dir.exists(dirname(device$path))
  if (lost_directory || !identical(device$options, size_from_options())) reopen(device)
}

# In a copy that has woken. The files of its pages have been the old worker's since the fork.
resume_plots <- function() {
  runtime$worker_pid <- Sys.getpid()
  for (device in runtime$devices) {
    directory <- normalizePath(dirname(device$path), mustWork = FALSE)
    pages <- list.files(directory, all.files = TRUE)
    prefix <- sub("[0-9]+[.]png$", "", basename(device$path))
    unlink(file.path(directory, pages[startsWith(pages, prefix)]), expand = FALSE)
    .Call(c_recreate_file, charToRaw(file.path(directory, basename(device$path))))
  }
}

show_finished_plots <- function() {
  housekeeping(send_finished_pages())
}

show_open_plots <- function() {
  housekeeping({
    send_finished_pages()
    lapply(runtime$devices, send_open_page)
  })
}

setHook("before.plot.new", function() {
  housekeeping(prepare_for_drawing(current_device(), graphics::par("page")))
})
setHook("before.grid.newpage", function() housekeeping(prepare_for_drawing(current_device(), TRUE)))
setHook("plot.new", show_finished_plots)
setHook("grid.newpage", show_finished_plots)
