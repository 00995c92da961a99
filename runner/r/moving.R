# Moves the workspace from a copy that lacks some of its threads to a fresh interpreter.

patience_seconds <- 5 # For one value, and a second more for each `slowest_bytes` of it.
slowest_bytes <- 1e7
most_seconds <- 120
locale_categories <- c("LC_COLLATE", "LC_CTYPE", "LC_MONETARY", "LC_TIME", "LC_MESSAGES")

# In the copy. Returns the file's path. To read a value may run a package's code, which may wait
# for ever on a missing thread. So a fork does the work, and starts again without the culprit.
move_out <- function(...) {
  silently({
    path <- tempfile(".workspace", tempdir(check = TRUE))
    trail <- paste0(path, "-trail")
    on.exit(unlink(trail))
    deadline <- Sys.time() + most_seconds
    stuck <- character()
    while (!.Call(c_run_apart, function() save_session(path, trail, stuck))) {
      culprit <- if (file.exists(trail)) readRDS(trail)
      if (is.null(culprit) || Sys.time() > deadline) stop("the workspace cannot be saved")
      stuck <- c(stuck, culprit)
      unlink(trail)
    }
    charToRaw(path)
  })
}

save_session <- function(path, trail, stuck) {
  workspace <- globalenv()
  names <- ls(workspace, all.names = TRUE)
  movable <- Filter(function(name) {
    saveRDS(name, trail)
    .Call(c_die_after, patience_seconds)
    !name %in% stuck && is_movable(binding_of(name, workspace))
  }, names)
  unlink(trail)
  .Call(c_die_after, patience_seconds)
  session <- describe_session()
  session$lost <- c(setdiff(names, movable), session$lost)
  session$active <- Filter(function(name) bindingIsActive(name, workspace), movable)
  session$locked <- Filter(function(name) bindingIsLocked(name, workspace), movable)
  .Call(c_die_after, most_seconds)
  file <- file(path, "wb", raw = TRUE)
  serialize(session, file, xdr = FALSE)
  # All in one, so that variables which share an environment go on sharing it.
  values <- sapply(movable, binding_of, workspace, simplify = FALSE)
  serialize(list(options = Filter(is_movable, options()), variables = values), file, xdr = FALSE)
  close(file)
}

binding_of <- function(name, place) {
  if (bindingIsActive(name, place)) activeBindingFunction(name, place) else place[[name]]
}

# R would save an external pointer, as of a connection, and load it as a null one.
is_movable <- function(value) {
  refuse_pointers <- function(reference) {
    if (is.environment(reference)) {
      return(NULL)
    }
    if (is_live_pointer(reference)) stop("it points to native state")
    "" # Do not look inside.
  }
  nowhere <- file("/dev/null", "wb", raw = TRUE)
  on.exit(close(nowhere))
  tryCatch(
    {
      .Call(c_die_after, patience_seconds + weight_of(value) / slowest_bytes)
      serialize(value, nowhere, xdr = FALSE, refhook = refuse_pointers)
      TRUE
    },
    error = function(error) FALSE
  )
}

# The definition of an S4 class has a pointer that only marks the session which made it.
is_live_pointer <- function(reference) {
  if (typeof(reference) != "externalptr" || !.Call(c_holds_native_state, reference)) {
    return(FALSE)
  }
  classes <- mget(ls(globalenv(), all.names = TRUE, pattern = "^[.]__C__"), globalenv())
  !any(vapply(classes, function(class) identical(attr(class, "versionKey"), reference), NA))
}

# object.size() counts nothing inside an environment.
weight_of <- function(value) {
  if (is.environment(value)) 2e8 else as.double(utils::object.size(value))
}

describe_session <- function() {
  attached <- grep("^package:", search(), value = TRUE)
  others <- setdiff(search(), c(attached, ".GlobalEnv", "Autoloads", ".conflicts"))
  list(
    environment = unclass(Sys.getenv()),
    locale = sapply(locale_categories, Sys.getlocale),
    libraries = .libPaths(),
    managed_paths = runtime$managed_paths,
    namespaces = loadedNamespaces(),
    packages = sub("^package:", "", attached),
    data_table_threads = runtime$data_table_threads,
    lost = c(
      sprintf("attach(%s)", others),
      if (!is.null(grDevices::dev.list())) "the open plots",
      if (sink.number() > 0L) "sink()"
    )
  )
}

# In the fresh interpreter. Serves `U`.
move_in <- function(path) {
  silently({
    file <- file(rawToChar(path), "rb", raw = TRUE)
    unlink(rawToChar(path), expand = FALSE)
    on.exit(close(file))
    session <- unserialize(file)
    restore_settings(session)
    lost <- c(session$lost, restore_packages(session))
    values <- unserialize(file)
    options(values$options)
    restore_variables(values$variables, session)
    remark <- "A package's threads cannot be copied, so the variables were moved to a fresh R"
    charToRaw(paste0(remark, name_all(". Not moved:", lost)))
  })
}

restore_settings <- function(session) {
  Sys.unsetenv(setdiff(names(Sys.getenv()), names(session$environment)))
  do.call(Sys.setenv, as.list(session$environment))
  Map(Sys.setlocale, names(session$locale), session$locale)
  .libPaths(gsub("([][*?\\\\])", "\\\\\\1", session$libraries), include.site = FALSE)
  force(use_libraries) # Reading its file later would reset the paths.
  runtime$managed_paths <- as.character(session$managed_paths)
}

# Returns those that cannot be loaded again. Even one that is not attached may bring S3 methods.
restore_packages <- function(session) {
  loaded <- vapply(session$namespaces, requireNamespace, NA, quietly = TRUE)
  for (name in rev(setdiff(session$packages, .packages()))) {
    if (inherits(try(attachNamespace(name), silent = TRUE), "try-error")) loaded[[name]] <- FALSE
  }
  restore_data_table_threads(session$data_table_threads)
  sprintf("package %s", names(loaded)[!loaded])
}

restore_variables <- function(values, session) {
  workspace <- globalenv()
  rm(list = ls(workspace, all.names = TRUE), envir = workspace) # A package may have set a seed.
  for (name in names(values)) {
    value <- values[[name]]
    # Without room for more columns, `:=` in a function would change only a copy.
    if (inherits(value, "data.table") && isNamespaceLoaded("data.table")) {
      value <- asNamespace("data.table")$setalloccol(value)
    }
    bind <- if (name %in% session$active) makeActiveBinding else assign
    bind(name, value, workspace)
  }
  lapply(session$locked, lockBinding, workspace)
  if (any(startsWith(as.character(names(values)), ".__"))) methods::cacheMetaData(workspace)
}
