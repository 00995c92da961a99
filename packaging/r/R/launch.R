# Starts `sandcell serve` with a ConsoleConfig.

find_executable <- function(path) {
  if (is.null(path)) {
    path <- unname(Sys.which("sandcell"))
    if (!nzchar(path)) {
      stop("sandcell is not on PATH. Install it, or give its location as `path`.", call. = FALSE)
    }
  } else if (!is_string(path) || dir.exists(path) || file.access(path, 1L) != 0L) {
    stop("`path` must be NULL or the path of the sandcell executable.", call. = FALSE)
  }
  normalizePath(path)
}

find_project <- function(project) {
  if (!is_string(project) || !dir.exists(project)) {
    stop("`project` must be the path of a directory that exists.", call. = FALSE)
  }
  normalizePath(project)
}

# Any sandbox can read tempdir() and some can write it, but none can reach sandcell's own state.
state_directory <- function() {
  base <- Sys.getenv("XDG_STATE_HOME")
  if (!startsWith(base, "/")) base <- file.path(Sys.getenv("HOME"), ".local", "state")
  directory <- file.path(base, "sandcell")
  dir.create(directory, showWarnings = FALSE, recursive = TRUE, mode = "0700")
  if (file.access(directory, 2L) != 0L) {
    stop(directory, " cannot be written. Set XDG_STATE_HOME to a place that can.", call. = FALSE)
  }
  directory
}

write_privately <- function(text, file) {
  umask <- Sys.umask("077")
  on.exit(Sys.umask(umask))
  writeLines(enc2utf8(text), file, useBytes = TRUE)
}

# The server reads the files itself, so that a project's file still needs the user's consent.
discovery_flags <- function(config) {
  discovery <- prop(config, "discovery")
  resolver <- prop(config, "resolver")
  document <- as.list(config)
  assignments <- c(
    # Mappings merge, but an explicit policy takes the place of the files' own.
    if (S7_inherits(prop(config, "sandbox"), SandboxPolicy)) "sandbox=null",
    if (!is.null(resolver) && !is.null(prop(resolver, "sandbox"))) "resolver.sandbox=null",
    sprintf("%s=%s", names(document), vapply(document, to_json, ""))
  )
  c(
    if (!prop(discovery, "global")) "--no-global-config",
    if (!prop(discovery, "project")) "--no-project-config",
    unlist(lapply(assignments, function(assignment) c("-c", assignment)))
  )
}

# R exports the places of its own libraries, whose packages another R could not load.
server_environment <- function(config) {
  r <- prop(config, "r")
  if (is.null(r) || is.null(prop(r, "executable"))) {
    return(NULL)
  }
  variables <- unclass(Sys.getenv())
  variables[!names(variables) %in% c("R_HOME", "R_LIBS", "R_LIBS_SITE", "R_LIBS_USER")]
}

# Returns a connection to a server that has read its settings and answered.
launch_server <- function(executable, config, project) {
  if (is.null(prop(config, "discovery"))) {
    # In a file, because every user can read a command line.
    file <- tempfile("ConsoleConfig-", state_directory(), ".json")
    on.exit(unlink(file))
    write_privately(to_json(as.list(config)), file)
    flags <- c("--config-file", file)
  } else {
    flags <- discovery_flags(config)
  }
  # The server ends when its input closes: when the process object is collected, or R ends in any
  # way. processx's own clean-up is SIGKILL, which would leave the sandbox's files behind.
  process <- processx::process$new(
    executable, c("serve", flags, if (isFALSE(prop(config, "sandbox"))) "--no-sandbox"),
    stdin = "|", stdout = "|", stderr = "|", encoding = "UTF-8",
    wd = project, env = server_environment(config), cleanup = FALSE
  )
  connection <- new_connection(process)
  request(connection, "initialize", list(
    protocolVersion = "2025-11-25",
    capabilities = as_mapping(list()),
    clientInfo = list(name = "sandcell-r", version = format(utils::packageVersion("sandcell")))
  ))
  post(connection, list(method = "notifications/initialized"))
  connection
}
