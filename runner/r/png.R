# Making PNG images that fit the limits in docs/worker-protocol.md.

most_pixels <- 2000
most_bytes <- 3e6

positive_option <- function(name, default) {
  value <- getOption(name, default)
  if (!is.numeric(value) || length(value) != 1L || !is.finite(value) || value <= 0) {
    stop("the option ", name, " must be one positive number", call. = FALSE)
  }
  as.double(value)
}

size_from_options <- function() {
  list(
    width = positive_option("console.plot.width_in", 8),
    height = positive_option("console.plot.height_in", 6),
    dpi = positive_option("console.plot.dpi", 100)
  )
}

# Too large a size costs resolution, so that the layout stays as asked.
fit_size <- function(size) {
  size$dpi <- max(1, floor(min(size$dpi, most_pixels / max(size$width, size$height))))
  size
}

open_png <- function(path, size) {
  pixels <- pmin(pmax(round(c(size$width, size$height) * size$dpi), 1), most_pixels)
  type <- if (capabilities("cairo")) "cairo" else getOption("bitmapType")
  grDevices::png(path, pixels[[1L]], pixels[[2L]], res = size$dpi, type = type)
}

# Hidden, so that the user's list.files(tempdir()) shows only the user's files.
scratch_path <- function() {
  tempfile(".plot", tempdir(check = TRUE))
}

# png() takes its path as a format for the page number.
escape_format <- function(path) {
  gsub("%", "%%", path, fixed = TRUE)
}

has_content <- function(path) {
  isTRUE(file.size(path) > 0)
}

take_file <- function(path) {
  on.exit(unlink(path))
  if (has_content(path)) readBin(path, "raw", file.size(path))
}

# Measuring text or laying out a table begins a page without drawing on it. R writes such a page
# with a palette of one colour, straight after the header.
is_blank <- function(image) {
  is.null(image) || identical(image[34:41], c(as.raw(c(0, 0, 0, 3)), charToRaw("PLTE")))
}

# Drawing again repeats the plot's warnings, and some plots draw random numbers.
replay_quietly <- function(recording) {
  seed <- globalenv()$.Random.seed
  on.exit(restore_seed(seed))
  suppressMessages(suppressWarnings(grDevices::replayPlot(recording)))
}

restore_seed <- function(seed) {
  workspace <- globalenv()
  if (!is.null(seed)) {
    workspace[[".Random.seed"]] <- seed
  } else if (!is.null(workspace$.Random.seed)) {
    rm(".Random.seed", envir = workspace)
  }
}

with_device <- function(number, code) {
  current <- grDevices::dev.cur()
  on.exit(if (current > 1L) grDevices::dev.set(current))
  grDevices::dev.set(number)
  code
}

render <- function(recording, size) {
  path <- scratch_path()
  with_device(grDevices::dev.cur(), {
    open_png(escape_format(path), size)
    tryCatch(replay_quietly(recording), finally = grDevices::dev.off())
  })
  take_file(path)
}

send_within_limits <- function(image, recording, size) {
  while (length(image) > most_bytes && !is.null(recording)) {
    size$dpi <- floor(size$dpi * 0.9 * sqrt(most_bytes / length(image)))
    image <- render(recording, size)
  }
  if (length(image) > most_bytes) {
    message("The plot is too large to show. Lower the option console.plot.dpi.")
  } else if (!is_blank(image)) {
    .Call(c_send_image, image)
  }
}
