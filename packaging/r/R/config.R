# The settings of a whole server.

RConfig <- new_class("RConfig", Settings, properties = list(
  executable = optional_property(is_string, "one path"),
  packages = strings_property(),
  resolution = word_property("implicit", "explicit", "fixed", "disabled"),
  vanilla = flag_property()
))

ResolverConfig <- new_class(
  "ResolverConfig", Settings,
  properties = list(
    sandbox = object_property(SandboxPolicy),
    environment = environment_property(),
    inherit_environment = flag_property()
  ),
  validator = function(self) {
    policy <- prop(self, "sandbox")
    profile <- if (!is.null(policy)) prop(policy, "profile")
    if (is_word(profile, "inherit_codex") || S7_inherits(profile, InheritCodexSandboxProfile)) {
      "@sandbox cannot have the inherit_codex profile, which is only for code"
    }
  }
)

switch_property <- function() {
  new_property(default = TRUE, validator = function(value) {
    if (!is_flag(value)) "must be TRUE or FALSE"
  })
}

ConfigDiscovery <- new_class("ConfigDiscovery", Settings, properties = list(
  global = switch_property(),
  project = switch_property()
))

has_environment_values <- function(x) {
  is.list(x) &&
    (!all(is.na(unlist(x[["environment"]]))) || any(vapply(x, has_environment_values, NA)))
}

config_problem <- function(self) {
  document <- tryCatch(as.list(self), sandcell_conflict = identity)
  if (inherits(document, "condition")) {
    conditionMessage(document)
  } else if (!is.null(prop(self, "discovery")) && has_environment_values(document)) {
    paste(
      "@discovery cannot go with `environment` values, which would show on a command line.",
      "Put them in a config file, or use Sys.setenv() and give NA as the value"
    )
  }
}

ConsoleConfig <- new_class(
  "ConsoleConfig", Settings,
  properties = list(
    discovery = object_property(ConfigDiscovery),
    r = object_property(RConfig),
    python = optional_property(
      function(value) is_string(value) || is_mapping(value),
      c("one path", "a list with distinct names")
    ),
    resolver = object_property(ResolverConfig),
    sandbox = optional_property(
      function(value) isFALSE(value) || S7_inherits(value, SandboxPolicy),
      c("FALSE", "made by SandboxPolicy()")
    ),
    languages = strings_property(
      function(x) x %in% c("r", "python", "sql"),
      "The languages are \"r\", \"python\" and \"sql\""
    ),
    cache = optional_property(is_string, c("\"console\"", "\"host\"", "one path")),
    environment = environment_property(),
    inherit_environment = flag_property(),
    tool = mapping_property(),
    startup = mapping_property(),
    settings = mapping_property()
  ),
  validator = config_problem
)
