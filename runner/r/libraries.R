# The libraries that the server prepares, and asking it for a package that is missing.

managed_paths <- character()

# Serves `L`. Returns the packages that stay loaded in another version than the libraries now give.
use_libraries <- function(payload) {
  without_jit({
    set_managed_paths(strsplit(from_utf8(payload), "\n", fixed = TRUE)[[1L]])
    charToRaw(stale_namespaces())
  })
}

set_managed_paths <- function(lines) {
  paths <- normalizePath(sub("^path=", "", lines[startsWith(lines, "path=")]), mustWork = FALSE)
  replace_paths <- function(all) c(paths, setdiff(all, runtime$managed_paths))
  # .libPaths() takes patterns.
  .libPaths(gsub("([][*?\\\\])", "\\\\\\1", replace_paths(.libPaths())), include.site = FALSE)
  # For child processes.
  inherited <- strsplit(Sys.getenv("R_LIBS"), ":", fixed = TRUE)[[1L]]
  Sys.setenv(R_LIBS = paste(replace_paths(inherited), collapse = ":"))
  runtime$managed_paths <- paths
}

stale_namespaces <- function() {
  toString(unlist(lapply(sort(loadedNamespaces()), describe_if_stale)))
}

describe_if_stale <- function(name) {
  loaded <- getNamespaceVersion(name)[[1L]]
  installed <- installed_version(name)
  if (!is.null(installed) && installed != loaded) paste(name, loaded)
}

installed_version <- function(name) {
  file <- Find(file.exists, file.path(.libPaths(), name, "Meta", "package.rds"))
  if (!is.null(file)) readRDS(file)$DESCRIPTION[["Version"]]
}

# If the package does not come, the caller goes on to R's own error.
provide_package <- function(name) {
  is_name <- isTRUE(grepl("^[A-Za-z][A-Za-z0-9.]+$", name))
  if (!is_name || length(find.package(name, quiet = TRUE)) > 0L) {
    return()
  }
  answer <- ask("need", name)
  if (startsWith(answer, "error\n")) message(sub("^error\n", "", answer))
}

# Runs a cell's call of library() or require(), under the name that R's messages would show.
attach_package <- function(verb, call, caller) {
  call <- without_jit(provide_for_call(verb, call, caller))
  eval(call, mget(verb, baseenv()), caller)
}

# Returns the call to make, which does not evaluate the package's name a second time.
provide_for_call <- function(verb, call, caller) {
  call[[1L]] <- as.name(verb)
  matched <- match.call(baseenv()[[verb]], call, envir = caller)
  if (is.null(matched$package) || !is.null(matched$lib.loc)) {
    return(call)
  }
  if (isTRUE(eval(matched$character.only, caller))) {
    matched$package <- eval(matched$package, caller)
    call <- matched
  }
  provide_package(as.character(matched$package))
  call
}
