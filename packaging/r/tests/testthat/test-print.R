test_that("printing outlines what was given, without the values of variables", {
  config <- ConsoleConfig(
    sandbox = SandboxPolicy(SandboxFilesystem(read_write = c(".", "out"), deny = character())),
    resolver = ResolverConfig(),
    environment = c(API_KEY = "secret", TZ = "UTC"),
    settings = list(sandbox = list(hide_secrets = TRUE))
  )
  expect_identical(capture.output(print(config)), c(
    "<ConsoleConfig>",
    "  resolver: <ResolverConfig>",
    "  sandbox: <SandboxPolicy>",
    "    filesystem: <SandboxFilesystem>",
    '      read_write: ".", "out"',
    "      deny: (empty)",
    "  environment: API_KEY, TZ (values not shown)",
    "  settings:",
    "    sandbox:",
    "      hide_secrets: TRUE"
  ))
})
