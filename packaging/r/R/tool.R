# The server's `send`, as an ellmer tool. Its arguments and their descriptions are the server's.

console_tool <- function(config = ConsoleConfig(discovery = ConfigDiscovery()),
                         project = getwd(),
                         path = NULL) {
  if (is.null(config)) config <- ConsoleConfig()
  if (!S7_inherits(config, ConsoleConfig)) {
    hint <- if (S7_inherits(config, SandboxPolicy)) " Use ConsoleConfig(sandbox = policy)."
    stop("`config` must be made by ConsoleConfig().", hint, call. = FALSE)
  }
  ask <- new_server(find_executable(path), config, find_project(project))
  definition <- Find(function(tool) tool[["name"]] == "send", ask("tools/list")[["tools"]])

  schemas <- definition[["inputSchema"]][["properties"]]
  schemas <- schemas[order(match(names(schemas), c("r", "python", "sql")))]
  ellmer::tool(
    send_function(ask, names(schemas)),
    name = "send",
    description = definition[["description"]],
    arguments = lapply(schemas, as_ellmer_type),
    convert = FALSE
  )
}

# Returns a function that makes a request. A server that dies fails one call, so that the loss of
# its variables is noticed, and is replaced on the next.
new_server <- function(executable, config, project) {
  owner <- Sys.getpid()
  connection <- launch_server(executable, config, project)
  function(method, params = list()) {
    if (Sys.getpid() != owner) {
      stop("This tool belongs to another R process. Call console_tool() here.", call. = FALSE)
    }
    if (connection$ended) connection <<- launch_server(executable, config, project)
    tryCatch(request(connection, method, params), sandcell_server_error = function(error) {
      error$message <- paste0(error$message, "\nVariables are lost. The next call starts afresh.")
      stop(error)
    })
  }
}

send_function <- function(ask, parameters) {
  force(ask)
  send <- function() {
    arguments <- Filter(Negate(is.null), mget(parameters, envir = environment()))
    as_result(ask("tools/call", list(name = "send", arguments = as_mapping(arguments))))
  }
  formals(send) <- structure(vector("list", length(parameters)), names = parameters)
  send
}

# ellmer adapts its own types to each provider's rules, which it cannot do for a raw JSON Schema.
as_ellmer_type <- function(schema, required = FALSE) {
  description <- schema[["description"]]
  if (!is.null(schema[["enum"]])) {
    return(ellmer::type_enum(unlist(schema[["enum"]]), description, required))
  }
  switch(schema[["type"]],
    string = ellmer::type_string(description, required),
    integer = ellmer::type_integer(description, required),
    number = ellmer::type_number(description, required),
    boolean = ellmer::type_boolean(description, required),
    array = ellmer::type_array(as_ellmer_type(schema[["items"]], TRUE), description, required),
    object = do.call(ellmer::type_object, c(
      list(.description = description, .required = required),
      lapply(schema[["properties"]], as_ellmer_type)
    )),
    stop("This server is newer than the sandcell R package. Update the package.", call. = FALSE)
  )
}
