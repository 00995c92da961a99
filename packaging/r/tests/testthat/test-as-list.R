expect_json <- function(settings, json) {
  expect_identical(to_json(as.list(settings)), gsub("'", "\"", json))
}

test_that("omitted, empty and one-element values stay apart", {
  expect_json(SandboxProxy(), "{}")
  expect_json(SandboxProxy(domains = SandboxDomains()), "{'domains':{}}")
  expect_json(SandboxDomains(allow = character()), "{'allow':[]}")
  expect_json(SandboxDomains(allow = "example.org"), "{'allow':['example.org']}")
  expect_json(SandboxFilesystem(deny = c(a = "x", b = "y")), "{'deny':['x','y']}")
  expect_json(RConfig(packages = "cli", vanilla = FALSE), "{'packages':['cli'],'vanilla':false}")
})

test_that("a network always has a proxy", {
  expect_json(SandboxNetwork(), "{'proxy':{},'allow_local_binding':'auto'}")
  expect_json(SandboxNetwork(allow_local_binding = NULL), "{'proxy':{}}")
})

test_that("words stay scalars where a list or a mapping could stand", {
  expect_json(SandboxSockets("dangerously_allow_all"), "{'unix_sockets':'dangerously_allow_all'}")
  expect_json(SandboxSockets("~/db.sock"), "{'unix_sockets':['~/db.sock']}")
  expect_json(SandboxPolicy(profile = "inherit_codex"), "{'profile':'inherit_codex'}")
  expect_json(
    SandboxPolicy(profile = InheritCodexSandboxProfile()),
    "{'profile':{'inherit_codex':{}}}"
  )
})

test_that("an environment is a mapping in which NA is null", {
  expect_json(ConsoleConfig(environment = character()), "{'environment':{}}")
  expect_json(ConsoleConfig(environment = c(A = "", B = NA)), "{'environment':{'A':'','B':null}}")
  expect_json(ResolverConfig(environment = c(A = NA)), "{'environment':{'A':null}}")
})

test_that("what only a flag can say is left out", {
  expect_json(ConsoleConfig(discovery = ConfigDiscovery(), sandbox = FALSE), "{}")
})

test_that("further settings join those of the other arguments", {
  config <- ConsoleConfig(
    sandbox = SandboxPolicy(network = "enabled"),
    settings = list(sandbox = list(limits = list(processes = NULL, cell_seconds = 0.00125)))
  )
  expect_json(
    config,
    "{'sandbox':{'network':'enabled','limits':{'processes':null,'cell_seconds':0.00125}}}"
  )
})
