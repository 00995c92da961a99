# As much of SQL's syntax as it takes to split a cell, for DBI runs one statement at a time.

sql_token <- paste(
  r"{--[^\n]*}",
  r"{(/\*(?:[^*/]++|\*(?!/)|/(?!\*)|(?1))*+\*/)}",
  r"{[eE]'(?:[^'\\]++|\\.|'')*+'}",
  r"{'[^']*+'|"[^"]*+"|`[^`]*+`}",
  r"{(\$(?:[A-Za-z_]\w*)?\$).*?\2}",
  r"{\w[\w$]*|\S}",
  sep = "|"
)

# Returns each statement's `text`, without its semicolon, and its `words` in lower case.
split_sql <- function(code) {
  # By bytes, since finding the nth character again for each token would take quadratic time.
  Encoding(code) <- "bytes"
  starts <- gregexpr(paste0("(?s)", sql_token), code, perl = TRUE, useBytes = TRUE)[[1L]]
  ends <- starts + attr(starts, "match.length") - 1L
  piece <- function(from, to) `Encoding<-`(substring(code, from, to), "UTF-8")
  words <- piece(starts, ends)
  plain <- grepl("^[A-Za-z]+$", words, useBytes = TRUE)
  words[plain] <- tolower(words[plain])
  tokens <- which(starts > 0L & !grepl("^(--|/\\*)", words, useBytes = TRUE))
  separates <- is_separator(words[tokens])
  lapply(split(tokens[!separates], cumsum(separates)[!separates]), function(own) {
    list(text = piece(starts[[min(own)]], ends[[max(own)]]), words = words[own])
  })
}

# The body of a trigger or procedure has semicolons of its own, between BEGIN and END.
is_separator <- function(words) {
  after_end <- c("", words)[seq_along(words)] == "end" & words != "end"
  opens <- ifelse(after_end, words %in% c("if", "loop", "while", "repeat"),
    words %in% c("begin", "case")
  )
  nesting <- opens - (words == "end")
  separates <- words == ";"
  start <- 1L
  for (end in which(separates)) {
    own <- start:end
    is_routine <- words[[start]] == "create" &&
      any(words[own[1:5]] %in% c("trigger", "procedure", "function"))
    if (is_routine && sum(nesting[own]) > 0L) separates[[end]] <- FALSE else start <- end + 1L
  }
  separates
}
