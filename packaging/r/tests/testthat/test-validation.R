test_that("a wrong value is refused, with what would be right", {
  expect_error(SandboxProxy(mode = "ful"), '@mode must be NULL, "full" or "limited"')
  expect_error(SandboxProxy(allow_upstream_proxy = NA), "must be NULL, TRUE or FALSE")
  expect_error(SandboxFilesystem(deny = c("a", NA)), "@deny must be NULL or a character vector")
  expect_error(SandboxFilesystem(read_write = ""), "@read_write must be")
  expect_error(SandboxPolicy(network = SandboxProxy()), "made by SandboxNetwork")
  expect_error(SandboxNetwork(proxy = NULL), "For no proxy")
  expect_error(SandboxSockets("db.sock"), "absolute paths")
  expect_error(SandboxSockets(c("dangerously_allow_all", "/a")), "alone")
  expect_error(ConsoleConfig(sandbox = TRUE), "NULL, FALSE or made by SandboxPolicy")
  expect_error(ConsoleConfig(languages = "julia"), 'has "julia"')
  expect_error(ConsoleConfig(environment = "A=1"), "distinct names")
})

test_that("a host has no scheme, port or path", {
  for (host in c("https://example.org", "example.org:443", "[::1]:80", "10.0.0.0/8")) {
    expect_error(SandboxDomains(allow = host), "without scheme, port or path")
  }
  expect_no_error(SandboxDomains(deny = c("**.example.org", "127.0.0.1", "::1", "*")))
})

test_that("settings that contradict each other are refused", {
  expect_error(SandboxProxy("limited", socks5 = "disabled"), "@socks5 must be NULL")
  for (profile in list("inherit_codex", InheritCodexSandboxProfile())) {
    expect_error(ResolverConfig(SandboxPolicy(profile = profile)), "inherit_codex")
  }
  expect_error(
    ConsoleConfig(
      sandbox = SandboxPolicy(SandboxFilesystem(deny = ".env")),
      settings = list(sandbox = list(filesystem = list(deny = "other")))
    ),
    "sandbox.filesystem.deny, which another argument sets"
  )
})

test_that("environment values are refused where they would go on a command line", {
  files <- ConfigDiscovery()
  secret <- c(KEY = "secret")
  expect_error(ConsoleConfig(files, environment = secret), "command line")
  expect_error(ConsoleConfig(files, resolver = ResolverConfig(environment = secret)), "command")
  expect_error(ConsoleConfig(files, settings = list(environment = as.list(secret))), "command")
  expect_no_error(ConsoleConfig(files, environment = c(KEY = NA)))
})

test_that("a changed property is checked like a new one", {
  proxy <- SandboxProxy(socks5 = "tcp")
  expect_error(S7::prop(proxy, "mode") <- "limited", "@socks5 must be NULL")
})

test_that("console_tool() names the argument that is wrong", {
  expect_error(console_tool(SandboxPolicy()), "ConsoleConfig(sandbox = policy)", fixed = TRUE)
  expect_error(console_tool(path = tempfile()), "`path` must be")
  expect_error(console_tool(project = tempfile(), path = "/bin/sh"), "`project` must be")
})
