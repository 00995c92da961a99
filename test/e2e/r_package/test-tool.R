# The tool as a function, and the life of its server.

# Starts a tool, and returns it with a handle on its server.
start <- function(config = NULL, project = new_project()) {
  send <- console_tool(config, project)
  process <- environment(environment(send)$ask)$connection$process
  list(send = send, server = process$as_ps_handle())
}

has_ended <- function(server) {
  tryCatch(ps::ps_status(server) == "zombie", error = function(error) TRUE)
}

test_that("text and plots come back in order, and long or foreign text is unharmed", {
  send <- start()$send
  printed <- capture.output(send(r = "R.home()", timeout_ms = wait_ms))
  expect_identical(printed, capture.output(R.home()))
  cell <- sprintf("text = '%s'\nprint(len(text), text[-1])", strrep("\u00e9", 1e6))
  expect_identical(text_of(send, python = cell), "1000000 \u00e9")

  result <- send(r = "cat('before\\n'); plot(rnorm(2e4))", timeout_ms = wait_ms)
  expect_identical(as.character(result), "before\n[plot]")
  file <- sub("^\\[plot: (.*)\\]$", "\\1", capture.output(result)[[2L]])
  expect_identical(rawToChar(readBin(file, "raw", 4L)[-1L]), "PNG")

  expect_error(send(python = strrep("#", 17 * 2^20)), "16 MiB", class = "sandcell_call_error")
  expect_error(send(r = "1", sql = "SELECT 1"), "Nothing ran", class = "sandcell_call_error")
  expect_identical(text_of(send, python = "len(text)"), "1000000")
})

test_that("an environment value reaches code, and no command line or lasting file", {
  value <- "a \"secret\" $value"
  tool <- start(ConsoleConfig(environment = c(GIVEN = value)))
  expect_identical(text_of(tool$send, python = "import os; print(os.environ['GIVEN'])"), value)
  command <- ps::ps_cmdline(tool$server)
  expect_no_match(command, "secret")
  expect_false(file.exists(command[[match("--config-file", command) + 1L]]))
})

test_that("further settings are enforced, and the server's complaints reach the user", {
  withr::local_envvar(MODEL_API_KEY = "fake")
  cell <- "import os; print('MODEL_API_KEY' in os.environ)"
  hiding <- ConsoleConfig(settings = list(sandbox = list(hide_secrets = TRUE)))
  expect_match(text_of(start(hiding)$send, python = cell), "^False")
  expect_match(text_of(start()$send, python = cell), "^True")

  typo <- ConsoleConfig(settings = list(sandbox = list(hide_secret = TRUE)))
  expect_error(console_tool(typo), 'Did you mean "hide_secrets"', class = "sandcell_server_error")

  absent <- ConsoleConfig(sandbox = SandboxPolicy(SandboxFilesystem(read_write = "absent")))
  expect_message(
    {
      send <- start(absent)$send
      text_of(send, python = "1")
    },
    'ConsoleConfig: "absent" is skipped'
  )
})

test_that("config files count only when asked for, and an explicit policy replaces theirs", {
  project <- new_project(
    ".agents/console/config.yaml" = "{sandbox: {profile: workspace}, environment: {FROM: file}}"
  )
  writes <- function(...) can_open(console_tool(..., project = project), "new", "w")
  expect_true(writes())
  expect_false(writes(ConsoleConfig()))
  expect_false(writes(ConsoleConfig(ConfigDiscovery(project = FALSE))))
  expect_true(writes(ConsoleConfig(sandbox = FALSE)))

  send <- console_tool(ConsoleConfig(ConfigDiscovery(), sandbox = SandboxPolicy()), project)
  expect_false(can_open(send, "new", "w"))
  expect_identical(text_of(send, python = "import os; print(os.environ['FROM'])"), "file")
})

test_that("another R does not get this one's libraries", {
  send <- start(ConsoleConfig(r = RConfig(executable = "/usr/bin/R")))$send
  libraries <- text_of(send, r = "writeLines(.libPaths())")
  expect_match(libraries, "/usr/lib/R/library", fixed = TRUE)
  expect_no_match(libraries, Sys.getenv("R_LIBS"), fixed = TRUE)
})

test_that("interrupting R interrupts the cell, and keeps its variables", {
  project <- new_project()
  send <- start(ConsoleConfig(sandbox = SandboxPolicy(profile = "workspace")), project)$send
  script <- sprintf("until [ -e begun ]; do sleep 0.02; done; kill -INT %d", Sys.getpid())
  user <- processx::process$new("sh", c("-c", script), wd = project)
  cell <- "import os, time\nkept = 42\nos.mkdir('begun')\nwhile True: time.sleep(0.02)"
  outcome <- tryCatch(text_of(send, python = cell), interrupt = function(signal) "interrupted")
  expect_identical(outcome, "interrupted")
  expect_no_match(text_of(send), "[running", fixed = TRUE)
  expect_match(text_of(send, python = "kept"), "42$")
})

test_that("a server that dies fails one call, and the next gets a new one under the same policy", {
  tool <- start(ConsoleConfig(sandbox = SandboxPolicy(profile = "workspace")))
  expect_true(can_open(tool$send, "new", "w"))
  ps::ps_send_signal(tool$server, tools::SIGKILL)
  until(function() has_ended(tool$server))
  expect_error(tool$send(python = "1"), "Variables are lost", class = "sandcell_server_error")
  expect_true(can_open(tool$send, "new", "w"))
})

test_that("the server ends with its tool, and removes its files", {
  tool <- start()
  storage <- text_of(tool$send, python = "import os; print(os.environ['TMPDIR'])")
  expect_true(dir.exists(storage))
  tool$send <- NULL
  until(function() {
    gc()
    has_ended(tool$server)
  })
  until(function() !dir.exists(storage))
})

# Last, because forking takes SIGCHLD away from processx.
test_that("a forked R cannot talk over its parent", {
  send <- start()$send
  expect_match(parallel::mccollect(parallel::mcparallel(send()))[[1L]], "another R process")
  expect_identical(text_of(send, python = "6 * 7"), "42")
})
