#include "policy/summary.hpp"

#include <set>
#include <vector>

namespace sandcell::policy {
namespace {

constexpr std::size_t longest_list = 300;

std::string list(const std::vector<std::string>& items) {
  std::string text;
  std::size_t shown = 0;
  for (; shown < items.size() && text.size() + items[shown].size() < longest_list; ++shown) {
    text.append(shown == 0 ? "" : ", ").append(items[shown]);
  }
  if (shown == items.size()) return text;
  return text + (shown == 0 ? "" : " and ") + std::to_string(items.size() - shown) + " more";
}

std::string name(const std::filesystem::path& path, const Policy& policy) {
  const auto relative = path.lexically_relative(policy.working_directory);
  if (relative == ".") return "the working directory";
  return relative.empty() || *relative.begin() == ".." ? path.string() : "./" + relative.string();
}

std::string patterns(const std::vector<HostRule>& rules) {
  std::vector<std::string> texts;
  texts.reserve(rules.size());
  for (const HostRule& rule : rules) texts.push_back(rule.pattern.text());
  return list(texts);
}

template <typename Entry>
std::string hosts(const std::vector<Entry>& entries) {
  std::set<std::string> texts;
  for (const Entry& entry : entries) texts.insert(entry.host.text());
  return list({texts.begin(), texts.end()});
}

std::string describe_network(const Policy& policy) {
  const ProxySettings& proxy = policy.proxy;
  if (policy.network == Network::enabled) return " The network is open.";
  if (policy.network == Network::restricted || proxy.allow.empty()) return " No network.";
  std::string text = " The network is a preset proxy that reaches only " + patterns(proxy.allow);
  if (!proxy.deny.empty()) text += " (except " + patterns(proxy.deny) + ")";
  if (proxy.mode == ProxyMode::limited) text += ", with GET, HEAD and OPTIONS over plain HTTP";
  text += ".";
  if (!proxy.http_rules.empty()) {
    text += " It passes only some methods and paths to " + hosts(proxy.http_rules) + ".";
  }
  if (!proxy.credentials.empty()) {
    text += " It adds the credentials for " + hosts(proxy.credentials) + ".";
  }
  return text;
}

std::string describe_sockets(const UnixSockets& sockets) {
  if (sockets.all) return " The host's Unix sockets are open.";
  return sockets.paths.empty() ? "" : " Open Unix sockets: " + list(sockets.paths) + ".";
}

std::string describe_ports(const std::vector<std::uint16_t>& ports) {
  if (ports.empty()) return "";
  std::vector<std::string> numbers;
  numbers.reserve(ports.size());
  for (const std::uint16_t port : ports) numbers.push_back(std::to_string(port));
  return " The user can open a server on 127.0.0.1 at port " + list(numbers) + ".";
}

std::string describe_devices(const std::vector<std::filesystem::path>& nodes) {
  return nodes.empty() ? "" : " Open devices: " + list({nodes.begin(), nodes.end()}) + ".";
}

}  // namespace

std::string summarize(const Policy& policy) {
  if (!policy.enforced) return "The sandbox is off: code has all of the user's rights.";
  std::vector<std::string> writable;
  std::vector<std::string> read_only;
  std::vector<std::string> denied;
  for (const FileRule& rule : policy.files.list()) {
    const Access around = policy.files.decide(rule.path.parent_path()).access;
    if (rule.access == Access::write) {
      writable.push_back(name(rule.path, policy));
    } else if (rule.access == Access::read && around == Access::write) {
      read_only.push_back(name(rule.path, policy));
    } else if (rule.access == Access::none && rule.rank == Rank::configured) {
      denied.push_back(name(rule.path, policy));
    }
  }
  std::string text = policy.baseline == Baseline::host
                         ? "Sandboxed: code can read host files"
                         : "Sandboxed: code can read system files and the granted paths";
  if (!denied.empty()) text += " (except " + list(denied) + ")";
  if (policy.tempdir == Tempdir::managed) writable.insert(writable.begin(), "$TMPDIR");
  text += writable.empty() ? " and write nothing" : " and write only under " + list(writable);
  if (!read_only.empty()) text += " (except " + list(read_only) + ")";
  return text + "." + describe_network(policy) + describe_sockets(policy.unix_sockets) +
         describe_ports(policy.publish_ports) + describe_devices(policy.devices);
}

}  // namespace sandcell::policy
