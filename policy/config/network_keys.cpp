#include "policy/config/keys.hpp"
#include "policy/config/rules.hpp"
#include "policy/config/values.hpp"

namespace sandcell::policy {
namespace {

using namespace types;

Type host() { return text("a host pattern", check_host); }

Type domains() {
  return record({
      {"allow", list(host()), "[]",
       "Names or IP addresses. `*.example.org` is its subdomains; `**.example.org` adds itself."},
      {"deny", list(host()), "[]", "Beats `allow`."},
  });
}

Type http_rule() {
  return record({
      {"host", host(), Key::required, "The host that the rule is about."},
      {"methods", list(text("an HTTP method", check_http_method)), "[]", "Empty for any."},
      {"path", text("a URL path", check_url_path), "\"/*\"",
       "`*` stands for any run of characters, slashes too."},
  });
}

Type credential() {
  return with_rule(rules::env_or_file,
                   record({
                       {"host", host(), Key::required, "The host that gets the secret."},
                       {"header", text("a header's name", check_header_name), "Authorization",
                        "The header to set."},
                       {"prefix", text("one line of text", check_header_value), "\"\"",
                        "Goes before the secret."},
                       {"env", text("a variable's name", check_variable_name), Key::unset,
                        "The launch's variable that holds the secret. Give this or `file`."},
                       {"file", path(), Key::unset, "The file that holds the secret."},
                       {"port", integer(1, 65535), Key::unset,
                        "The only port that gets it. Left out: 443, or any on a loopback host."},
                   }));
}

Type proxy() {
  return with_rule(
      rules::no_socks_when_limited,
      record({
          {"mode", word({"full", "limited"}), "full",
           "`limited` allows only GET, HEAD and OPTIONS, over plain HTTP."},
          {"socks5", word({"disabled", "tcp", "tcp_udp"}), "tcp",
           "Cannot be set in `limited` mode."},
          {"allow_upstream_proxy", boolean(), "false", "Go on through the launch's own proxy."},
          {"domains", domains(), "{}", "The hosts that may be reached."},
          {"http_rules", list(http_rule()), "[]",
           "Once a host has a rule, only matching requests reach it."},
          {"credentials", list(credential()), "[]",
           "Secrets added to requests outside the sandbox."},
      }));
}

Type sockets() {
  const Type paths = list(text("an absolute path", check_socket_path));
  return record({{"unix_sockets", either({word({"dangerously_allow_all"}), paths}), "[]",
                  "The host's Unix sockets that code may connect to."}});
}

}  // namespace

Type network_type() {
  const Type mapping = record({
      {"proxy", proxy(), "{}", "The only way out."},
      {"sockets", sockets(), "{}", "Connections that do not pass the proxy."},
      {"allow_local_binding", either({word({"auto"}), boolean()}), "auto",
       "Let an allowed name lead to a private address. `auto` is `false` for code."},
  });
  return either({word({"restricted", "enabled"}), mapping});
}

}  // namespace sandcell::policy
