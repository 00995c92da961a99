# Seeded values for the round trip.

pick <- function(choices) choices[[sample.int(length(choices), 1L)]]
draw <- function(choices, n) choices[sample.int(length(choices), n, replace = TRUE)]

texts <- c("", "NA", "a b", "\u00e9", "\u65e5\u672c", "\U0001F600", "two\nlines", "'\"\\", NA)
zones <- c("", "UTC", "Asia/Kolkata", "America/New_York")

columns <- list(
  function(n) draw(c(TRUE, FALSE, NA), n),
  function(n) draw(c(0L, -1L, .Machine$integer.max, -.Machine$integer.max, NA), n),
  function(n) draw(c(rnorm(3), 1e308, 5e-324, Inf, -Inf, NA), n),
  function(n) draw(texts, n),
  function(n) factor(draw(texts, n), sample(texts), ordered = pick(c(TRUE, FALSE))),
  function(n) .Date(draw(c(-100000, -1, 0, 18321, NA), n)),
  function(n) .POSIXct(draw(c(-1.5, 0, 1699162200, 1699165800.25, NA), n), pick(zones)),
  function(n) .difftime(draw(c(-2, 0, 1.5, NA), n), pick(c("secs", "mins", "days", "weeks"))),
  function(n) bit64::as.integer64(draw(c("1", "9007199254740993", "-9223372036854775807", NA), n)),
  function(n) as.raw(draw(0:255, n)),
  function(n) structure(runif(n), label = "Weight")
)

random_frame <- function() {
  rows <- pick(c(0L, 1L, 2L, 7L))
  values <- lapply(draw(columns, pick(1:6)), function(column) column(rows))
  names(values) <- paste0(draw(c("x", "\u00e9 ", "_"), length(values)), seq_along(values))
  row_names <- pick(list(seq_len(rows), sprintf("r\u00f6w %d", seq_len(rows)), rev(seq_len(rows))))
  classes <- pick(list("data.frame", c("tbl_df", "tbl", "data.frame")))
  structure(values, row.names = row_names, class = classes)
}

random_list <- function(depth = 3L) {
  if (depth == 0L || runif(1L) < 0.3) {
    return(pick(list(NULL, 1L, c(NA, NaN, 1), c(TRUE, NA), c("\u00e9", NA), raw(2L), c(1i, NA))))
  }
  items <- replicate(pick(1:4), random_list(depth - 1L), simplify = FALSE)
  setNames(items, sample(c("a", "b", "\u00e9", "c d"), length(items)))
}
