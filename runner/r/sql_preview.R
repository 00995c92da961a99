# Lays out the start of a result as text, as runner/python/_sandcell/sql/table.py does.

preview_rows <- 20L
preview_columns <- 30L
longest_value <- 2000L # A lone value, such as a definition, is shown up to this many characters.
least_room <- 40L
preview_budget <- 8000L # Characters for all values together.

count_of <- function(number, noun) {
  paste0(format(number, big.mark = ",", scientific = FALSE), " ", noun, if (number != 1) "s")
}

preview_lines <- function(rows, complete) {
  shown <- seq_len(min(length(rows), preview_columns))
  room <- preview_budget %/% max(length(shown) * nrow(rows), 1L)
  room <- min(max(room, least_room), longest_value)
  columns <- lapply(shown, function(i) {
    values <- rows[[i]]
    texts <- clip(c(encodeString(names(rows)[[i]]), class(values)[[1L]], value_texts(values)), room)
    widths <- nchar(texts, "width")
    paste0(texts, strrep(" ", max(widths) - widths))
  })
  c(trimws(do.call(paste, c(columns, sep = "  ")), "right"), preview_footer(rows, complete))
}

preview_footer <- function(rows, complete) {
  text <- count_of(nrow(rows), "row")
  if (!complete) text <- sprintf("at least %s, first %d shown", text, nrow(rows))
  hidden <- names(rows)[-seq_len(preview_columns)]
  if (length(hidden) > 0L) {
    listed <- clip(toString(encodeString(hidden)), 400L)
    text <- sprintf("%s; %s: %s", text, count_of(length(hidden), "more column"), listed)
  }
  sprintf("(%s)", text)
}

value_texts <- function(values) {
  texts <- if (is.list(values)) vapply(values, nested_text, "") else as.character(values)
  absent <- is.na(texts)
  if (is.logical(values)) texts <- tolower(texts)
  texts <- iconv(enc2utf8(texts), "UTF-8", "UTF-8", sub = "byte")
  texts <- encodeString(substr(texts, 1L, longest_value + 1L))
  ambiguous <- texts %in% c("", "NULL")
  texts[ambiguous] <- sprintf("'%s'", texts[ambiguous])
  replace(texts, absent, "NULL")
}

nested_text <- function(value) {
  if (is.null(value)) {
    return(NA_character_)
  }
  if (is.raw(value)) sprintf("<%s>", count_of(length(value), "byte")) else toString(value)
}

clip <- function(texts, room) {
  ifelse(nchar(texts) > room, paste0(substr(texts, 1L, room - 1L), "\u2026"), texts)
}
