# The kinds of property that the settings classes are made of. Most may be NULL, for "left out".

# The parent of every class, which carries as.list(), format() and print().
Settings <- new_class("Settings", abstract = TRUE)

is_strings <- function(x) is.character(x) && !anyNA(x) && all(nzchar(x))

is_string <- function(x) is_strings(x) && length(x) == 1L

is_flag <- function(x) isTRUE(x) || isFALSE(x)

is_word <- function(x, words) is_string(x) && x %in% words

has_unique_names <- function(x) is_strings(names(x)) && !anyDuplicated(names(x))

is_mapping <- function(x) is.list(x) && (length(x) == 0L || has_unique_names(x))

quoted <- function(x) encodeString(x, quote = "\"")

alternatives <- function(x) {
  paste(c(paste(x[-length(x)], collapse = ", "), x[[length(x)]]), collapse = " or ")
}

# `problem` is given any value but NULL, and says what is wrong with it or returns NULL.
checked_property <- function(problem, default = NULL) {
  new_property(default = default, validator = function(value) if (!is.null(value)) problem(value))
}

optional_property <- function(accepts, expected, default = NULL) {
  complaint <- paste("must be", alternatives(c("NULL", expected)))
  checked_property(function(value) if (!accepts(value)) complaint, default)
}

flag_property <- function() optional_property(is_flag, c("TRUE", "FALSE"))

word_property <- function(...) {
  words <- c(...)
  optional_property(function(value) is_word(value, words), quoted(words))
}

# An object of `class`, or one of `words`.
object_property <- function(class, words = character()) {
  optional_property(
    function(value) S7_inherits(value, class) || is_word(value, words),
    c(quoted(words), sprintf("made by %s()", prop(class, "name")))
  )
}

mapping_property <- function() optional_property(is_mapping, "a list with distinct names")

# Each entry has to pass `accepts`, and `advice` follows the first that does not.
strings_problem <- function(value, accepts = nzchar, advice = "") {
  if (!is_strings(value)) {
    return("must be NULL or a character vector without NA or \"\"")
  }
  refused <- value[!accepts(value)]
  if (length(refused) > 0L) sprintf("has %s. %s", quoted(refused[[1L]]), advice)
}

strings_property <- function(...) checked_property(function(value) strings_problem(value, ...))

environment_property <- function() {
  optional_property(
    function(value) {
      (is.character(value) || is.logical(value) && all(is.na(value))) &&
        (length(value) == 0L || has_unique_names(value))
    },
    "a character vector with distinct names, such as c(TZ = \"UTC\")"
  )
}
