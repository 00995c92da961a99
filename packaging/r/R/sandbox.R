# What sandboxed code may touch. These classes catch slips early; the server has the last word.

SandboxFilesystem <- new_class("SandboxFilesystem", Settings, properties = list(
  read_only = strings_property(),
  read_write = strings_property(),
  deny = strings_property()
))

hosts_property <- function() {
  # An IPv6 address has at least two colons, so a single one comes before a port.
  is_host <- function(x) !grepl("[/@[:space:]]|^[^:]*:[^:]*$|\\]:", x)
  strings_property(is_host, "Give a host pattern or an IP address, without scheme, port or path")
}

SandboxDomains <- new_class("SandboxDomains", Settings, properties = list(
  allow = hosts_property(),
  deny = hosts_property()
))

SandboxProxy <- new_class(
  "SandboxProxy", Settings,
  properties = list(
    mode = word_property("full", "limited"),
    domains = object_property(SandboxDomains),
    socks5 = word_property("disabled", "tcp", "tcp_udp"),
    allow_upstream_proxy = flag_property()
  ),
  validator = function(self) {
    if (is_word(prop(self, "mode"), "limited") && !is.null(prop(self, "socks5"))) {
      "@socks5 must be NULL when @mode is \"limited\", which has no SOCKS"
    }
  }
)

all_sockets <- "dangerously_allow_all"

SandboxSockets <- new_class("SandboxSockets", Settings, properties = list(
  unix_sockets = checked_property(function(value) {
    if (!is_word(value, all_sockets)) {
      advice <- sprintf("Give absolute paths, or %s alone", quoted(all_sockets))
      strings_problem(value, function(x) grepl("^~?/", x), advice)
    }
  })
))

SandboxNetwork <- new_class("SandboxNetwork", Settings, properties = list(
  proxy = new_property(default = quote(SandboxProxy()), validator = function(value) {
    if (!S7_inherits(value, SandboxProxy)) {
      "must be made by SandboxProxy(). For no proxy, use network = \"restricted\" or \"enabled\""
    }
  }),
  sockets = object_property(SandboxSockets),
  allow_local_binding = optional_property(
    function(value) is_flag(value) || is_word(value, "auto"),
    c("\"auto\"", "TRUE", "FALSE"),
    default = "auto"
  )
))

InheritCodexSandboxProfile <- new_class("InheritCodexSandboxProfile", Settings, properties = list(
  fallback = word_property("read_only", "workspace")
))

SandboxPolicy <- new_class("SandboxPolicy", Settings, properties = list(
  filesystem = object_property(SandboxFilesystem),
  network = object_property(SandboxNetwork, c("restricted", "enabled")),
  profile = object_property(
    InheritCodexSandboxProfile,
    c("read_only", "workspace", "inherit_codex")
  ),
  tempdir = word_property("managed", "read_write", "read_only")
))
