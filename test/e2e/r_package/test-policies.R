# What the constructors build is accepted and enforced by the server.

proxied <- function(...) SandboxPolicy(network = SandboxNetwork(proxy = SandboxProxy(...)))
project_writes <- SandboxFilesystem(read_write = ".")

# The server's own word on a host, from the same document that console_tool() gives it.
may_connect <- function(policy, host) {
  file <- tempfile(fileext = ".json")
  jsonlite::write_json(as.list(ConsoleConfig(sandbox = policy)), file, auto_unbox = TRUE)
  status <- system2("sandcell", c("--config-file", file, "explain", "connect", host), FALSE)
  stopifnot(status %in% 0:1)
  status == 0L
}

expect_runs <- function(...) {
  send <- console_tool(config = ConsoleConfig(...), project = new_project())
  expect_match(text_of(send, python = "6 * 7"), "42", fixed = TRUE)
}

test_that("an empty policy reads the project and does not write it", {
  send <- console_tool(ConsoleConfig(sandbox = SandboxPolicy()), new_project(notes = ""))
  expect_true(can_open(send, "notes", "r"))
  expect_false(can_open(send, "notes", "w"))
})

test_that("file rules start at the project", {
  project <- new_project("data/raw" = "", "secrets/key" = "", "../shared-output/old" = "")
  files <- SandboxFilesystem(
    read_write = c(".", "../shared-output"),
    read_only = "./data",
    deny = c("./secrets", path.expand("~/.ssh"))
  )
  send <- console_tool(ConsoleConfig(sandbox = SandboxPolicy(filesystem = files)), project)
  expect_true(can_open(send, "new", "w"))
  expect_true(can_open(send, "../shared-output/new", "w"))
  expect_true(can_open(send, "data/raw", "r"))
  expect_false(can_open(send, "data/raw", "w"))
  expect_false(can_open(send, "secrets/key", "r"))
})

test_that("a proxy allows one API, a domain but for one host, or only plain HTTP", {
  api <- proxied(mode = "full", domains = SandboxDomains(allow = "api.example.com"))
  sites <- proxied(domains = SandboxDomains("**.example.org", deny = "blocked.example.org"))
  http <- proxied(mode = "limited", domains = SandboxDomains(allow = "example.org"))
  for (policy in list(api, sites, http)) expect_runs(sandbox = policy)
  expect_true(may_connect(api, "api.example.com"))
  expect_false(may_connect(api, "example.com"))
  expect_true(may_connect(sites, "www.example.org"))
  expect_false(may_connect(sites, "blocked.example.org"))
})

test_that("the resolver takes a policy of its own", {
  pypi <- proxied(domains = SandboxDomains(allow = c("pypi.org", "files.pythonhosted.org")))
  expect_runs(resolver = ResolverConfig(sandbox = pypi))
})

test_that("the server knows every other property", {
  network <- SandboxNetwork(
    SandboxProxy(domains = SandboxDomains(), socks5 = "tcp_udp", allow_upstream_proxy = FALSE),
    SandboxSockets(character())
  )
  expect_runs(
    r = RConfig(packages = character(), resolution = "disabled", vanilla = TRUE),
    python = Sys.getenv("VIRTUAL_ENV"),
    resolver = ResolverConfig(environment = c(A = "1"), inherit_environment = FALSE),
    sandbox = SandboxPolicy(
      network = network, profile = InheritCodexSandboxProfile("workspace"), tempdir = "managed"
    ),
    languages = "python",
    cache = "console",
    inherit_environment = FALSE,
    tool = list(description = "Runs Python."),
    startup = list(language = "python", code = "import os")
  )
})

expect_shiny_answers <- function(port, ...) {
  app <- "shiny::shinyApp(shiny::fluidPage('Hello from the sandbox'), function(input, output) {})"
  send <- console_tool(
    project = new_project(app.R = app),
    config = ConsoleConfig(r = RConfig(packages = "shiny"), ...)
  )
  # Shiny announces its address before it listens, but launches the browser after.
  started <- send(timeout_ms = 1000L, r = sprintf(
    "shiny::runApp('.', port = %d, launch.browser = function(url) message('app is up'))", port
  ))
  poll_until(send, "app is up", started)
  page <- readLines(paste0("http://127.0.0.1:", port), warn = FALSE)
  expect_match(page, "Hello from the sandbox", all = FALSE)
  # Shiny swallows an interrupt that comes while it is finishing a request.
  until(function() !grepl("\\[running", send(control = "interrupt", timeout_ms = 500L)))
  expect_match(text_of(send, r = "6 * 7"), "42$")
}

# This R has a network of its own, so nothing else holds these ports.
test_that("a Shiny app answers on a published port, and on the host's network", {
  expect_shiny_answers(3839L, sandbox = SandboxPolicy(project_writes, network = "enabled"))
  expect_shiny_answers(
    3838L,
    sandbox = SandboxPolicy(project_writes, SandboxNetwork(allow_local_binding = TRUE)),
    settings = list(sandbox = list(publish_ports = 3838))
  )
})
