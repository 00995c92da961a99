#include <algorithm>
#include <iostream>
#include <stdexcept>

#include "policy/explanation.hpp"
#include "policy/named_paths.hpp"
#include "policy/network/proxy_rules.hpp"
#include "server/cli/commands.hpp"
#include "server/launch.hpp"

namespace sandcell::server {
namespace {

// Links stay as they are: which of them the sandbox can follow is part of the answer.
std::filesystem::path absolute_path(const std::string& text, const policy::LaunchContext& context) {
  if (text.empty()) throw std::invalid_argument("the path is empty. Use . for this directory.");
  if (text != "~" && !text.starts_with("~/")) return context.directory / text;
  return policy::locate({"~", {"explain", ""}}, context).resolved.path.native() + text.substr(1);
}

// What else the proxy asks of a request to an allowed host.
std::string conditions(const policy::Policy& rules, const policy::Host& host) {
  std::string text;
  if (rules.proxy.mode == policy::ProxyMode::limited) {
    text += ", for GET, HEAD and OPTIONS over plain HTTP";
  }
  const auto is_for_host = [&](const policy::HttpRule& rule) { return rule.host.matches(host); };
  if (std::ranges::any_of(rules.proxy.http_rules, is_for_host)) {
    text += ", if the request matches sandbox.network.proxy.http_rules";
  }
  return text;
}

policy::Explanation explain(const Explain& command, const policy::Policy& rules,
                            const policy::LaunchContext& context) {
  const std::string& target = command.target;
  if (command.action != Explain::Action::connect) {
    const bool write = command.action == Explain::Action::write;
    return policy::explain_file(rules, absolute_path(target, context),
                                write ? policy::Access::write : policy::Access::read);
  }
  if (target.starts_with('/') || target.starts_with("~/") || target.starts_with("./")) {
    return policy::explain_socket(rules, absolute_path(target, context));
  }
  const auto host = policy::Host::parse(target);
  if (!host) {
    throw std::invalid_argument("\"" + target +
                                "\" is not a host. Give a name or an IP address, without a "
                                "scheme, port or path.");
  }
  policy::Explanation answer = policy::explain_connection(rules, host);
  if (!answer.allowed || !rules.enforced || rules.network != policy::Network::proxied)
    return answer;
  // No name is looked up here, but this one needs no lookup.
  if (const auto loopback = policy::Host::parse("127.0.0.1");
      loopback && host->text() == "localhost") {
    answer = policy::explain_address(rules, *host, *loopback);
  }
  if (answer.allowed) answer.rule += conditions(rules, *host);
  return answer;
}

}  // namespace

int run(const Explain& command, const policy::ConfigSources& sources) {
  const Launch launch = load_launch(sources);
  const policy::SandboxSettings& sandbox = launch.settings.sandbox;
  const auto explanation = explain(command, *make_setup(launch, sandbox).policy, launch.context);
  std::cout << policy::as_answer(explanation) << '\n';
  if (sandbox.enabled && sandbox.inherit_codex) {
    std::cout << "This is the answer for the fallback of inherit_codex. Under Codex, its own "
                 "permissions take the profile's place.\n";
  }
  if (launch.refusal) std::cout << "For now no code runs at all: " << *launch.refusal << '\n';
  return explanation.allowed ? 0 : 1;
}

}  // namespace sandcell::server
