#include "policy/make_policy.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "policy/baseline.hpp"
#include "policy/devices.hpp"
#include "policy/environment.hpp"
#include "policy/gpu.hpp"
#include "policy/metadata.hpp"
#include "policy/named_paths.hpp"
#include "policy/secrets.hpp"

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;

// Each step may ask what the earlier ones allow, so their order in add_all() matters.
class RuleMaker {
 public:
  RuleMaker(const SandboxSettings& settings, const LaunchContext& context, MadePolicy& made)
      : settings_(settings), context_(context), policy_(made.policy), warnings_(made.warnings) {}

  void add_all(const std::vector<fs::path>& interpreter_paths) {
    grant_writes(requested_writes(settings_, context_, warnings_));
    hide_private_state();
    hide_proxy_credentials();
    for (const PathSetting& setting : settings_.deny) deny(locate(setting, context_));
    if (settings_.enabled) pass_devices();
    if (settings_.baseline == Baseline::minimal) show_essentials(interpreter_paths);
    if (settings_.hide_secrets) hide_credential_files();
    for (const PathSetting& setting : settings_.read_only)
      limit_to_reads(locate(setting, context_));
    protect_metadata();
  }

 private:
  Access access(const fs::path& path) const { return policy_.files.decide(path).access; }

  // Exceptions within writable places are ignored here: a planted link could have made one.
  bool may_be_planted(const Link& link) const {
    return requested_.decide(link.path.parent_path()).access == Access::write;
  }

  // A clone may have brought it, or an earlier session that could write the project made it.
  bool is_in_project(const Link& link) const {
    return is_within(link.path, context_.directory) && !holds_home(context_);
  }

  // Warns if it cannot.
  bool can_widen(const NamedPath& named) {
    const std::vector<Link>& links = named.resolved.links;
    const auto link = std::ranges::find_if(
        links, [&](const Link& l) { return may_be_planted(l) || is_in_project(l); });
    if (link != links.end()) {
      warnings_.push_back(
          skipped(named.setting, "sandboxed code or a clone could have made the link " +
                                     link->path.string() + ". If you mean " +
                                     named.resolved.path.string() + ", name that"));
      return false;
    }
    if (!named.resolved.exists) warnings_.push_back(skipped(named.setting, "it does not exist"));
    return named.resolved.exists;
  }

  void add(const NamedPath& named, Access granted) {
    policy_.files.add({named.resolved.path, granted, named.setting.origin, named.rank});
  }

  // A grant must work under the name that it was given, even where that name is hidden.
  void keep_links(const ResolvedPath& resolved) {
    policy_.links.insert(policy_.links.end(), resolved.links.begin(), resolved.links.end());
  }

  // Replacing such a link would turn the restriction aside, now or at the next launch.
  void keep_replaceable_links(const ResolvedPath& resolved) {
    for (const Link& link : resolved.links) {
      if (may_be_planted(link)) policy_.links.push_back(link);
    }
  }

  void grant_writes(const std::vector<NamedPath>& writes) {
    for (const NamedPath& named : writes) requested_.add({named.resolved.path, Access::write, {}});
    for (const NamedPath& named : writes) {
      if (!can_widen(named)) continue;
      add(named, Access::write);
      keep_links(named.resolved);
      if (named.rank != Rank::built_in) roots_.push_back(named.resolved.path);
    }
  }

  void deny(const NamedPath& named) {
    add(named, Access::none);
    keep_replaceable_links(named.resolved);
  }

  void hide_private_state() {
    std::vector<fs::path> paths{LaunchContext::private_root(), context_.state_directory()};
    // Another server may have been started without this one's XDG_STATE_HOME.
    if (context_.home) paths.push_back(LaunchContext{.home = context_.home}.state_directory());
    for (const fs::path& path : paths) {
      hide_for_good({path, {"sandcell's private state", ""}});
    }
    for (const PathSetting& setting : settings_.private_paths) hide_for_good(setting);
  }

  void hide_proxy_credentials() {
    for (CredentialSetting& credential : policy_.proxy.credentials) {
      if (!credential.file.empty())
        credential.file = hide_for_good({credential.file, credential.origin});
    }
  }

  fs::path hide_for_good(const PathSetting& setting) {
    NamedPath named = locate(setting, context_);
    named.rank = Rank::mandatory;
    deny(named);
    return named.resolved.path;
  }

  // An absent one in a writable place is left alone: its mask would be a directory in its way.
  void hide_credential_files() {
    for (const fs::path& path : credential_files(context_)) {
      const NamedPath named{{path, {"sandbox.hide_secrets", ""}}, resolve(path), Rank::built_in};
      if (named.resolved.exists || access(named.resolved.path) != Access::write) deny(named);
    }
  }

  void pass_devices() {
    for (const NamedPath& named : requested_devices(settings_, context_, warnings_)) {
      const fs::path& node = named.resolved.path;
      const FileRule& rule = policy_.files.decide(node);
      if (rule.access == Access::none && rule.rank != Rank::built_in) {
        warnings_.push_back(skipped(named.setting, rule.origin.setting + " hides it"));
      } else if (can_widen(named)) {
        if (std::ranges::count(policy_.devices, node) == 0) policy_.devices.push_back(node);
        keep_links(named.resolved);
      }
    }
  }

  bool has_gpu() const {
    return std::ranges::any_of(policy_.devices, [](const fs::path& node) {
      return is_gpu_name(node.lexically_relative("/dev"));
    });
  }

  void show_essentials(const std::vector<fs::path>& interpreter_paths) {
    if (has_gpu()) {
      for (const fs::path& path : gpu_paths()) show(path);
    }
    for (const fs::path& path : system_paths()) show(path);
    for (const fs::path& path : interpreter_paths) show(context_.directory / path);
    if (!settings_.temporary_working_directory) show(context_.directory);
    for (const fs::path& path : system_secrets()) {
      const NamedPath named = from_baseline(path);
      if (named.resolved.exists) deny(named);
    }
  }

  static NamedPath from_baseline(const fs::path& path) {
    return {{path, {"sandbox.filesystem.baseline", ""}}, resolve(path), Rank::built_in};
  }

  // Lifts only the baseline's own denial, and takes no write away.
  void show(const fs::path& path) {
    const NamedPath named = from_baseline(path);
    if (!named.resolved.exists) return;
    const FileRule& current = policy_.files.decide(named.resolved.path);
    if (current.access == Access::none) {
      if (current.rank != Rank::built_in || !can_widen(named)) return;
      add(named, Access::read);
    }
    for (const Link& link : named.resolved.links) {
      if (!may_be_planted(link)) policy_.links.push_back(link);
    }
  }

  // A grant where the path is hidden, and a restriction anywhere else.
  void limit_to_reads(const NamedPath& named) {
    // Codex lists ~/.aws as read-only in order to protect it, not to show it.
    const FileRule& current = policy_.files.decide(named.resolved.path);
    if (named.setting.inherited && current.origin.setting == "sandbox.hide_secrets") return;
    if (access(named.resolved.path) == Access::none && !can_widen(named)) return;
    add(named, Access::read);
    keep_links(named.resolved);
  }

  void protect_metadata() {
    for (const std::string& file : settings_.config_files) protect(context_.directory / file);
    for (const fs::path& root : roots_) {
      std::error_code ignored;
      if (!fs::is_directory(root, ignored)) continue;
      for (const fs::path& path : protected_metadata(root)) protect(path);
    }
    if (settings_.profile != Profile::workspace) return;
    for (const fs::path& path : protected_client_files(context_.directory)) protect(path);
  }

  void protect(const fs::path& path) {
    const NamedPath named{{path, {"protected metadata", ""}}, resolve(path), Rank::built_in};
    if (access(named.resolved.path) == Access::write) add(named, Access::read);
    keep_replaceable_links(named.resolved);
  }

  const SandboxSettings& settings_;
  const LaunchContext& context_;
  Policy& policy_;
  std::vector<std::string>& warnings_;
  FileRules requested_;          // Every write that was asked for, granted or not.
  std::vector<fs::path> roots_;  // The writable roots, less the temporary ones.
};

}  // namespace

MadePolicy make_policy(const SandboxSettings& settings, const LaunchContext& context,
                       const std::vector<fs::path>& interpreter_paths) {
  MadePolicy made;
  Policy& policy = made.policy;
  policy.enforced = settings.enabled;
  policy.working_directory = context.directory;
  policy.baseline = settings.baseline;
  policy.tempdir = settings.tempdir;
  policy.network = settings.network;
  policy.network_source = settings.network_source;
  policy.proxy = settings.proxy;
  policy.unix_sockets = settings.unix_sockets;
  for (std::string& path : policy.unix_sockets.paths)
    path = expand_home({path, {"sandbox.network.sockets.unix_sockets", settings.network_source}},
                       context);
  policy.publish_ports = settings.publish_ports;
  policy.limits = settings.limits;
  policy.temporary_working_directory = settings.temporary_working_directory;
  CodeEnvironment environment = make_environment(settings, context.environment);
  policy.environment = std::move(environment.variables);
  policy.hidden_variables = std::move(environment.hidden);
  if (settings.baseline == Baseline::host) {
    policy.files = FileRules(
        {"/", Access::read, {"sandbox.profile", settings.profile_source}, Rank::built_in});
  }
  RuleMaker(settings, context, made).add_all(interpreter_paths);
  return made;
}

}  // namespace sandcell::policy
