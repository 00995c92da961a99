# Reduces a value to the vectors and attributes that can cross, or says why it cannot.

max_depth <- 64L # As in runner/python/_sandcell/values/from_python.py.
# Other classes of data frame rest on attributes that do not cross.
frame_classes <- c("tbl_df", "tbl", "data.table", "data.frame")

refuse <- function(what, place, target = "from R") {
  shown <- paste(c(place[seq_len(min(length(place), 9L))], if (length(place) > 9L) "..."),
    collapse = ""
  )
  text <- sprintf("cannot convert %s %s, at %s", what, target, shown)
  stop(errorCondition(text, class = "unconvertible"))
}

# `place` is the variable's name and the steps from it. Only an error evaluates it.
plain_value <- function(x, place, depth = 0L) {
  if (depth > max_depth) refuse(sprintf("a list nested more than %d deep", max_depth), place)
  if (is.null(x)) {
    return(NULL)
  }
  if (inherits(x, "POSIXlt")) x <- as.POSIXct(x)
  if (isS4(x) || !typeof(x) %in% wire_types) refuse(describe_type(x), place)
  if (is.data.frame(x)) {
    return(plain_frame(x, place, depth))
  }
  if (is.list(x)) plain_list(x, plain_value, place, depth) else plain_vector(x, place)
}

describe_type <- function(x) {
  if (is.function(x)) {
    return("a function")
  }
  sprintf("a value of class %s (type %s)", class(x)[[1L]], typeof(x))
}

plain_vector <- function(x, place) {
  if (is.character(x)) {
    invalid <- match(FALSE, validEnc(x))
    if (!is.na(invalid)) refuse("text that is not valid UTF-8", c(place, sprintf("[%d]", invalid)))
  }
  if (is.integer(x) && inherits(x, c("Date", "POSIXct", "difftime"))) storage.mode(x) <- "double"
  keep_plain_attributes(x)
}

plain_list <- function(x, convert, place, depth) {
  items <- unclass(x)
  step <- function(i) {
    name <- names(items)[i]
    if (isTRUE(nzchar(name, keepNA = TRUE))) paste0("$", name) else sprintf("[[%d]]", i)
  }
  result <- lapply(seq_along(items), function(i) convert(items[[i]], c(place, step(i)), depth + 1L))
  names(result) <- names(items)
  if (length(dim(items)) > 1L) dim(result) <- dim(items)
  if (inherits(x, "AsIs")) class(result) <- "AsIs"
  result
}

plain_frame <- function(x, place, depth) {
  columns <- plain_list(x, plain_column, place, depth)
  if (any(vapply(columns, function(column) length(unclass(column)), 0) != nrow(x))) {
    refuse("a data frame whose columns differ in length", place)
  }
  kept <- Filter(is_plain_attribute, attributes(x))
  kept$names <- if (is.null(names(x))) character(length(x)) else names(x)
  kept$class <- intersect(class(x), frame_classes)
  kept$row.names <- .row_names_info(x, 0L)
  kept$sorted <- kept$index <- NULL # What data.table knows of the order may not hold on return.
  `attributes<-`(columns, kept)
}

plain_column <- function(x, place, depth) {
  if (is.data.frame(x)) refuse("a column that is a data frame", place)
  if (!is.null(dim(x))) {
    if (length(x) != nrow(x)) refuse("a column that is a matrix", place)
    dim(x) <- NULL
  }
  plain_value(x, place, depth)
}

is_plain_attribute <- function(value) {
  is.atomic(value) && !is.object(value) && (!is.character(value) || all(validEnc(value)))
}

keep_plain_attributes <- function(x) {
  present <- attributes(x)
  kept <- Filter(is_plain_attribute, present)
  if (length(dim(x)) == 1L) { # As of a table.
    kept[c("dim", "class")] <- NULL
    kept$names <- names(x)
  }
  if (!is.null(kept[["tsp"]])) kept[c("tsp", "class")] <- NULL
  if (!identical(kept, present) && !is.null(present)) attributes(x) <- kept
  x
}

# What a value from Python needs before it is one of R's.
revive <- function(x, name) {
  if (inherits(x, "IDate")) storage.mode(x) <- "integer"
  if (inherits(x, "integer64") && !has_bit64()) integer64_as_double(x, name) else x
}

has_bit64 <- function() {
  isNamespaceLoaded("bit64") ||
    (nzchar(system.file(package = "bit64")) && requireNamespace("bit64", quietly = TRUE))
}

# Without bit64, R would take the bits of an integer64 for those of a double.
integer64_as_double <- function(x, name) {
  bytes <- writeBin(as.vector(unclass(x)), raw())
  words <- matrix(readBin(bytes, "integer", 4 * length(x), size = 2L, signed = FALSE), 4L)
  high <- (words[4L, ] - 65536 * (words[4L, ] >= 32768L)) * 65536 + words[3L, ]
  low <- words[2L, ] * 65536 + words[1L, ]
  value <- high * 2^32 + low
  missing <- high == -2^31 & low == 0
  if (any(value - high * 2^32 != low)) {
    refuse("an integer that no double holds", name, "without the R package bit64 (require it)")
  }
  value[missing] <- NA
  `attributes<-`(value, attributes(unclass(x)))
}
