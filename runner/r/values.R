# `py$name`, and R's side of Python's `r.name`. docs/values.md has the mapping and the format.

crossing <- new.env(parent = runtime)
for (part in c("values_plain.R", "values_wire.R")) {
  eval(parse(file.path(runtime_directory, part), keep.source = FALSE), crossing)
}
rm(part)

# A request is a verb, a file and a name, on a line each.
serve_peer <- function(request) {
  parts <- regmatches(request, regexec("^([^\n]*)\n([^\n]*)\n(.*)$", request))[[1L]]
  tryCatch(
    serve_value(verb = parts[[2L]], path = parts[[3L]], name = parts[[4L]]),
    unconvertible = function(error) paste0("unconvertible\n", conditionMessage(error))
  )
}

serve_value <- function(verb, path, name) {
  if (verb == "set") {
    assign(name, crossing$load_value(path, name), envir = globalenv())
    return("ok")
  }
  if (!exists(name, globalenv())) {
    return("missing")
  }
  value <- get(name, globalenv())
  if (verb == "frame" && !is.data.frame(value)) {
    return("missing")
  }
  crossing$save_value(value, path, name)
  "ok"
}

py_proxy <- function() {
  methods <- list(
    `$` = get_python, `[[` = get_python, `$<-` = set_python, `[[<-` = set_python,
    print = print_proxy
  )
  for (generic in names(methods)) {
    registerS3method(generic, "sandcell_python", methods[[generic]], envir = baseenv())
  }
  structure(list(), class = "sandcell_python")
}

print_proxy <- function(x, ...) {
  cat("<Python's variables: py$name reads one, and py$name <- value assigns it>\n")
  invisible(x)
}

get_python <- function(x, name) {
  path <- tempfile("value-", tempdir(check = TRUE))
  on.exit(unlink(path))
  file.create(path)
  ask_python("get", path, python_name(name))
  crossing$load_value(path, name)
}

set_python <- function(x, name, value) {
  path <- tempfile("value-", tempdir(check = TRUE))
  on.exit(unlink(path))
  name <- python_name(name)
  crossing$save_value(value, path, name)
  ask_python("set", path, name)
  x
}

python_name <- function(name) {
  if (!is.character(name) || length(name) != 1L || is.na(name) || !nzchar(name)) {
    stop("the name of a Python variable must be one string", call. = FALSE)
  }
  enc2utf8(name)
}

ask_python <- function(verb, path, name) {
  answer <- ask("peer", paste(verb, path, name, sep = "\n"))
  if (answer == "missing") stop("Python has no variable '", name, "'", call. = FALSE)
  if (answer != "ok") stop(sub("^error\n", "", answer), call. = FALSE)
}
