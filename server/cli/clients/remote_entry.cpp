#include "server/cli/clients/remote_entry.hpp"

#include <algorithm>
#include <stdexcept>

#include "policy/network/address_ranges.hpp"
#include "proxy/destination.hpp"

namespace sandcell::server::clients {
namespace {

// Claude Code would replace ${NAME} with a variable's value.
bool is_literal(char c) { return c > ' ' && c <= '~' && c != '$' && c != '\\'; }

proxy::Url parse_endpoint(const std::string& text) {
  if (text.find_first_of("@?#") != std::string::npos) {
    throw std::runtime_error(
        "--url may have no user name, password, query or fragment, since it is written to a file. "
        "The client takes the token from " +
        std::string(token_variable));
  }
  auto url = proxy::parse_url(text);
  if (!url || !std::ranges::all_of(text, is_literal)) {
    throw std::runtime_error("--url needs an http or https URL, such as https://example.org/mcp");
  }
  return std::move(*url);
}

Remote remote_at(const proxy::Url& url, std::string text) {
  while (text.ends_with('/')) text.pop_back();
  const bool has_path = url.target.find_first_not_of('/') != std::string::npos;
  if (!has_path) return {.url = text + "/mcp"};
  return {.url = text, .legacy_sse = text.ends_with("/sse")};
}

}  // namespace

ProposedEntry make_remote_entry(const Scope& scope, const std::string& url, bool approve) {
  const proxy::Url parsed = parse_endpoint(url);
  const std::string variable = token_variable;
  const bool has_token = !policy::value_of(scope.context.environment, variable).empty();

  std::vector<std::string> notes{
      "Code runs on " + parsed.destination.authority() +
          ", where the operator decides what it may touch and what is recorded.",
      "The client sends the token that it finds in " + variable + " when it starts." +
          (has_token ? "" : " That is not set here.")};
  if (!parsed.tls && !policy::is_loopback(parsed.destination.host)) {
    notes.emplace_back(
        "Warning: over plain http, others on the network can read the token, the code and its "
        "output. Use https, or an SSH tunnel.");
  }
  notes.emplace_back(describe_approval(approve));
  return {{remote_at(parsed, url), approve}, std::move(notes)};
}

}  // namespace sandcell::server::clients
