#include "policy/explanation.hpp"

#include <algorithm>
#include <array>

#include "policy/gpu.hpp"
#include "policy/printable.hpp"

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;

constexpr const char* no_sandbox = "default, as the sandbox is off";
constexpr std::array private_devices{"/dev/null",    "/dev/zero", "/dev/full",  "/dev/random",
                                     "/dev/urandom", "/dev/shm",  "/dev/stdin", "/dev/stdout",
                                     "/dev/stderr",  "/dev/fd",   "/dev/pts",   "/dev/ptmx"};

// Code chooses the path, and must not be able to end the notice's line with it.
std::string shown(const fs::path& path, const Policy& policy) {
  std::string text = path;
  if (policy.working_directory != "/" && is_within(path, policy.working_directory)) {
    text.replace(0, policy.working_directory.native().size(), ".");
  }
  return printable(text);
}

// Where the kernel's walk along `path` ends inside the sandbox: at its target, or at a hidden link.
fs::path visible_target(const Policy& policy, const fs::path& path) {
  const ResolvedPath resolved = resolve(path);
  for (const Link& link : resolved.links) {
    const bool kept = std::ranges::find(policy.links, link.path, &Link::path) != policy.links.end();
    if (!kept && policy.files.decide(link.path).access == Access::none) return link.path;
  }
  return resolved.path;
}

// Each sandbox has a /dev and a /proc of its own, whatever the rules for "/" say.
bool is_private(const fs::path& path, std::optional<Access> wanted) {
  return (wanted != Access::write && is_within(path, "/proc")) || path == "/dev" ||
         std::ranges::any_of(private_devices,
                             [&](const char* own) { return is_within(path, own); });
}

const char* verb(std::optional<Access> wanted) {
  if (!wanted) return "access to ";
  return wanted == Access::write ? "writing " : "reading ";
}

// Words the rule that decides one path.
class FileCase {
 public:
  FileCase(const Policy& policy, fs::path path, std::optional<Access> wanted)
      : policy_(policy),
        path_(std::move(path)),
        wanted_(wanted),
        rule_(policy.files.decide(path_)) {}

  Explanation explain() const {
    if (std::ranges::count(policy_.devices, path_) > 0) {
      return {.allowed = true, .rule = "sandbox.devices"};
    }
    if (is_within(path_, "/dev") && !is_within(rule_.path, "/dev")) {
      const bool of_gpu = is_gpu_name(path_.lexically_relative("/dev"));
      return {.rule = "the sandbox's own /dev",
              .change = "add " + (of_gpu ? "gpu" : shown(path_, policy_)) + " to sandbox.devices"};
    }
    if (rule_.access >= wanted_.value_or(Access::read)) return {.allowed = true, .rule = rule()};
    const bool has_scratch = wanted_ == Access::write && policy_.tempdir != Tempdir::read_only;
    return {
        .rule = rule(), .instead = has_scratch ? "Write under $TMPDIR" : "", .change = change()};
  }

 private:
  bool set_by(std::string_view setting) const { return rule_.origin.setting == setting; }
  bool set_by_codex() const { return rule_.origin.source.starts_with("Codex"); }

  // The minimal baseline shows some paths, but it is the profile that keeps them read-only.
  bool set_by_profile() const {
    return set_by("sandbox.profile") || (set_by("sandbox.filesystem.baseline") &&
                                         rule_.access == Access::read && wanted_ == Access::write);
  }

  std::string rule() const {
    const std::string place = shown(rule_.path, policy_);
    if (set_by_codex()) return rule_.origin.source;
    if (set_by_profile()) return with_source(profile(), rule_.origin);
    if (set_by("sandbox.filesystem.baseline")) return "sandbox.filesystem.baseline=minimal";
    if (set_by("protected metadata")) return "the protection of " + place;
    if (rule_.rank == Rank::mandatory) return "the protection of " + rule_.origin.setting;
    if (set_by("sandbox.hide_secrets")) return with_source(rule_.origin.setting, rule_.origin);
    return with_source(place + " in " + rule_.origin.setting, rule_.origin);
  }

  std::string profile() const {
    if (has_workspace()) return "the workspace profile";
    return could_be_a_workspace() ? "the read_only profile" : "sandbox.profile";
  }

  // Neither profile makes a whole home directory writable.
  bool could_be_a_workspace() const {
    const fs::path home = value_of(policy_.environment, "HOME");
    return !home.is_absolute() || !is_within(resolve(home).path, policy_.working_directory);
  }

  bool has_workspace() const {
    const FileRule& here = policy_.files.decide(policy_.working_directory);
    return here.access == Access::write && here.origin.setting == "sandbox.profile";
  }

  std::string change() const {
    if (rule_.rank == Rank::mandatory) return "";
    if (set_by_codex() && rule_.access == Access::none) return "change them in Codex and reconnect";
    if (set_by_codex())
      return "change them in Codex and reconnect, or " + grant(nearest_existing());
    if (rule_.rank == Rank::configured) return "remove that entry";
    if (set_by("protected metadata")) return grant(rule_.path);
    if (!set_by_profile()) return grant(path_);
    if (!has_workspace() && could_be_a_workspace() && is_within(path_, policy_.working_directory)) {
      return "set sandbox.profile=workspace";
    }
    return grant(nearest_existing());
  }

  // A grant for an absent path is skipped. Ask this only of a path that code may read.
  fs::path nearest_existing() const {
    fs::path place = path_;
    while (place.has_relative_path() && !resolve(place).exists) place = place.parent_path();
    return place.has_relative_path() ? place : path_;
  }

  std::string grant(const fs::path& place) const {
    return "add " + shown(place, policy_) + " to sandbox.filesystem." +
           (wanted_ == Access::write ? "read_write" : "read_only") +
           (wanted_ ? "" : " or read_write");
  }

  const Policy& policy_;
  fs::path path_;
  std::optional<Access> wanted_;
  const FileRule& rule_;
};

}  // namespace

std::string with_source(const std::string& rule, const Origin& origin) {
  return origin.source.empty() ? rule : rule + " (" + origin.source + ")";
}

Explanation explain_decision(const HostDecision& decision) {
  using enum HostDecision::Reason;
  const Origin& origin = decision.origin;
  Explanation result{.allowed = decision.allowed()};
  switch (decision.reason) {
    case sandbox_off:
      result.rule = no_sandbox;
      break;
    case network_enabled:
      result.rule = with_source(origin.setting + "=enabled", origin);
      break;
    case network_restricted:
      result.rule = with_source(origin.setting + "=restricted", origin);
      result.change = "set " + origin.setting + "=enabled";
      break;
    case listed:
    case denied:
      result.rule = with_source(decision.pattern + " in " + origin.setting, origin);
      if (!result.allowed) result.change = "remove that entry";
      break;
    case unlisted:
      result.rule = with_source("the proxy's allow list", origin);
      result.change = "add it to " + origin.setting;
      break;
    case local:
      result.rule = "the block on private addresses";
      result.change = "set " + origin.setting + "=true, or allow and use that exact address";
      break;
    case bypasses_http_rules:
      result.rule = with_source("the HTTP rules for " + decision.pattern, origin);
      result.instead = "Connect to " + decision.pattern + " itself";
      result.change = "remove those rules";
      break;
  }
  return result;
}

bool is_in_private_tmp(const Policy& policy, const fs::path& path) {
  return policy.baseline == Baseline::minimal && policy.tempdir != Tempdir::read_only &&
         is_within(path, "/tmp") && policy.files.decide(path).path == "/";
}

Explanation explain_file(const Policy& policy, const fs::path& path, std::optional<Access> wanted) {
  const fs::path named = path.lexically_normal();
  const fs::path target = visible_target(policy, path);
  Explanation result{.allowed = true, .rule = no_sandbox};
  if (policy.enforced && is_private(named, wanted) && policy.files.decide(named).path == "/") {
    result.rule = "the sandbox's own /dev and /proc";
  } else if (policy.enforced && wanted == Access::write && is_in_private_tmp(policy, target)) {
    result.rule = "the sandbox's own /tmp, which is not the host's";
  } else if (policy.enforced) {
    result = FileCase(policy, target, wanted).explain();
  }
  result.action = verb(wanted) + shown(named, policy);
  return result;
}

Explanation explain_connection(const Policy& policy, const std::optional<Host>& host) {
  Explanation result = explain_decision(host ? decide_host(policy, *host) : decide_network(policy));
  result.action = host ? "connecting to " + host->text() : "network access";
  return result;
}

Explanation explain_socket(const Policy& policy, const fs::path& path) {
  const std::string action = "connecting to " + shown(path.lexically_normal(), policy);
  if (!policy.enforced) return {.allowed = true, .action = action, .rule = no_sandbox};
  const std::string setting = "sandbox.network.sockets.unix_sockets";
  const fs::path target = resolve(path).path;
  const auto names_it = [&](const std::string& entry) { return resolve(entry).path == target; };
  const UnixSockets& sockets = policy.unix_sockets;
  const bool listed = std::ranges::any_of(sockets.paths, names_it);
  if (!sockets.all && !listed) {
    return {.action = action,
            .rule = "the block on the host's Unix sockets",
            .change = "add it to " + setting};
  }
  // Listing a socket lifts the baseline's own denial, and no other.
  const FileRule& rule = policy.files.decide(target);
  const bool lifted = listed && rule.path == "/" && rule.rank == Rank::built_in;
  Explanation result = explain_file(policy, path, Access::read);
  if (result.allowed || lifted) {
    result = {.allowed = true, .rule = with_source(setting, {setting, policy.network_source})};
    if (listed) result.rule += ", in a session started after the socket was made";
  }
  result.action = action;
  return result;
}

Explanation explain_variable(const Policy& policy, const std::string& name) {
  const std::string action = "reading $" + name;
  if (std::ranges::find(policy.hidden_variables, name) == policy.hidden_variables.end()) {
    return {.allowed = true, .action = action, .rule = "default"};
  }
  return {.action = action,
          .rule = "sandbox.hide_secrets",
          .change = "name " + name + " under the environment setting"};
}

std::string as_notice(const Explanation& refusal) {
  const std::string cause = "sandbox: " + refusal.action + " was refused by " + refusal.rule + ". ";
  if (refusal.change.empty()) {
    return cause + (refusal.instead.empty() ? "No setting allows it" : refusal.instead);
  }
  return cause + (refusal.instead.empty() ? "Do without it" : refusal.instead) +
         ", or ask the user to " + refusal.change;
}

std::string as_answer(const Explanation& explanation) {
  if (explanation.allowed)
    return "allowed: " + explanation.action + ", by " + explanation.rule + ".";
  return "denied: " + explanation.action + " is refused by " + explanation.rule + ". " +
         (explanation.change.empty() ? "No setting allows it"
                                     : "To allow it, " + explanation.change) +
         ".";
}

}  // namespace sandcell::policy
