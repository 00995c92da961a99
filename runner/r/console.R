# Fits R to a console that has no screen. This runs at every start, so it only defines things;
# each of the other files is read when it is first needed. runner/guest/r/runtime.cpp provides
# `runtime`, `runtime_directory` and the c_* routines.

# Stands in for the functions that the files define, until one of them is used.
load_on_use <- function(files, names) {
  load <- function(name) {
    paths <- file.path(runtime_directory, files)
    lapply(paths, function(path) eval(parse(path, keep.source = FALSE), runtime))
    runtime[[name]]
  }
  lapply(names, function(name) delayedAssign(name, load(name), assign.env = runtime))
}

load_on_use(c("png.R", "plots.R"), "open_device")
load_on_use("requests.R", c("ask", "answer_peer", "open_proxy"))
load_on_use("libraries.R", c("use_libraries", "attach_package", "provide_package"))
load_on_use("values.R", c("serve_peer", "py_proxy"))
load_on_use(c("sql.R", "sql_statements.R", "sql_preview.R"), c("serve_sql", "sql_connection"))
load_on_use(
  c("waking.R", "connections.R", "moving.R"),
  c("wake", "note_data_table_threads", "move_out", "move_in")
)

# Compiling our code would take longer than running it.
without_jit <- function(code) {
  level <- compiler::enableJIT(0L)
  on.exit(compiler::enableJIT(level))
  code
}

from_utf8 <- function(bytes) {
  `Encoding<-`(rawToChar(bytes), "UTF-8")
}

report_syntax_error <- function(code) {
  problem <- tryCatch(parse(text = code, keep.source = FALSE), error = conditionMessage)
  cat("Error: ", sub("^<text>:", "", problem), "\n", sep = "", file = stderr())
}

# A cell that is too large to type reaches the top level as a series of promises.
queue_expressions <- function(code) {
  runtime$queued <- suppressWarnings(parse(text = code, srcfile = source_of(code)))
  runtime$promised <- 0L
  length(runtime$queued)
}

source_of <- function(code) {
  if (isTRUE(getOption("keep.source"))) srcfilecopy("", code)
}

promise_next_expression <- function() {
  runtime$promised <- runtime$promised + 1L
  code <- runtime$queued[[runtime$promised]]
  do.call(delayedAssign, list(".sandcell_expression", code, globalenv(), .AutoloadEnv))
}

print_files <- function(files, header, title, ...) {
  header <- rep_len(header, length(files))
  for (i in seq_along(files)) {
    if (nzchar(header[[i]])) writeLines(c(header[[i]], ""))
    # Help pages underline by overstriking.
    writeLines(gsub("_\b", "", readLines(files[[i]], warn = FALSE), fixed = TRUE, useBytes = TRUE))
  }
  if (isTRUE(list(...)$delete.file)) unlink(files)
}

print_url <- function(url, ...) {
  cat("There is no browser here to open ", url, "\n", sep = "")
}

refuse_to_edit <- function(...) {
  stop("there is no editor here. Assign the new value, or write the file with writeLines().",
    call. = FALSE
  )
}

print_table <- function(x, title) {
  print(as.data.frame(x))
  invisible()
}

replace_function <- function(name, replacement, place) {
  unlockBinding(name, place)
  assign(name, replacement, envir = place)
  lockBinding(name, place)
}

# dev.new() passes on the arguments that are named here. They are in inches.
open_plot_device <- function(width = NULL, height = NULL) {
  open_device(width, height)
}

# Runs after an error has ended a cell.
report_missing_package <- function() {
  wording <- gettextf("there is no package called %s", "\\E.([[:alnum:].]+)\\Q", domain = "R-base")
  text <- geterrmessage()
  found <- regmatches(text, regexec(paste0("\\Q", wording), text, perl = TRUE))[[1L]]
  if (length(found) > 0L) ask("missing", found[[2L]])
}

# Autoloads comes just before base on the search path. So a cell finds these, any package that it
# attaches can mask them, and the code of packages finds base's own and never installs anything.
local({
  visible <- .AutoloadEnv
  visible$library <- function(...) attach_package("library", sys.call(), parent.frame())
  visible$require <- function(...) attach_package("require", sys.call(), parent.frame())
  visible$`::` <- function(pkg, name) {
    pkg <- as.character(substitute(pkg))
    if (!isNamespaceLoaded(pkg)) without_jit(provide_package(pkg))
    getExportedValue(pkg, as.character(substitute(name)))
  }
  delayedAssign("py", open_proxy(), assign.env = visible)
  delayedAssign(".console", list(sql_connection = sql_connection), assign.env = visible)
})

options(
  browser = print_url,
  device = open_plot_device,
  editor = refuse_to_edit,
  help_type = "text",
  interrupt = function() .Call(c_note_interrupt),
  menu.graphics = FALSE,
  pager = print_files
)

# View() has no option or hook, and needs X11.
if ("package:utils" %in% search()) {
  replace_function("View", print_table, asNamespace("utils"))
  replace_function("View", print_table, as.environment("package:utils"))
}
