#include <algorithm>
#include <set>

#include "policy/config/emit.hpp"
#include "policy/config/trust/review.hpp"
#include "policy/make_policy.hpp"
#include "policy/metadata.hpp"
#include "policy/named_paths.hpp"

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;

constexpr const char* read_write_key = "sandbox.filesystem.read_write";
constexpr const char* read_only_key = "sandbox.filesystem.read_only";

std::string profile_name(const SandboxSettings& settings) {
  const std::string name = settings.profile == Profile::workspace ? "workspace" : "read_only";
  return settings.inherit_codex ? "inherit_codex, falling back on " + name : name;
}

// What a writable directory keeps read-only, under any profile.
std::vector<fs::path> guarded_beneath(const fs::path& root) {
  std::vector<fs::path> paths = protected_metadata(root);
  for (const fs::path& path : protected_client_files(root)) paths.push_back(path);
  for (fs::path& path : paths) path = resolve(path).path;
  return paths;
}

class FileReview {
 public:
  explicit FileReview(Review& review)
      : review_(review),
        project_(review.context.directory),
        with_(review.with),
        without_(review.without),
        lower_(make_policy(without_, review.context).policy.files) {}

  void run() {
    profile();
    for (const fs::path& path : listed(read_write_key, with_.read_write)) write(path);
    exposed_metadata();
    for (const fs::path& path : listed(read_only_key, with_.read_only)) read(path);
    dropped("sandbox.filesystem.deny", without_.deny, Access::none);
    dropped(read_only_key, without_.read_only, Access::read);
    temporary_directories();
    baseline();
  }

 private:
  fs::path place(const PathSetting& setting) const {
    return locate(setting, review_.context).resolved.path;
  }

  // The file's entries, less those that a flag overrides.
  std::set<fs::path> listed(const char* key, const std::vector<PathSetting>& in_force) const {
    std::set<fs::path> paths;
    const Node* list = review_.project.tree.find(key);
    if (list == nullptr) return paths;
    std::set<std::string> texts;
    for (const Node& entry : list->children) texts.insert(entry.text);
    for (const PathSetting& setting : in_force) {
      if (texts.contains(setting.path)) paths.insert(place(setting));
    }
    return paths;
  }

  // A directory that holds the user's home is nobody's project.
  bool in_project(const fs::path& path) const {
    const auto& home = review_.context.home;
    return is_within(path, project_) && home && !is_within(resolve(*home).path, project_);
  }

  // Whether a rule keeps code out of the path, as opposed to no rule letting it in.
  bool is_restricted(const fs::path& path, Access wanted) const {
    const FileRule& rule = lower_.decide(path);
    if (rule.access >= wanted) return false;
    return rule.rank != Rank::built_in || (rule.access == Access::none && rule.path != "/");
  }

  bool is_metadata(const fs::path& path) const {
    const auto guards = [&](const fs::path& root) {
      return std::ranges::any_of(guarded_beneath(root),
                                 [&](const fs::path& kept) { return is_within(path, kept); });
    };
    if (guards(project_)) return true;
    for (fs::path root = path; root.has_relative_path() && root != project_;) {
      root = root.parent_path();
      if (guards(root)) return true;
    }
    return false;
  }

  // Codex's permissions are not known yet, so they count as the strictest.
  bool project_is_held_read_only() const {
    return without_.inherit_codex ||
           (without_.profile == Profile::read_only && !without_.profile_source.empty());
  }

  void profile() {
    const bool writes = with_.profile == Profile::workspace && without_.profile != with_.profile &&
                        (project_is_held_read_only() || is_restricted(project_, Access::write));
    review_.ask({"sandbox.profile", profile_name(with_), "replaces the profile that you chose"},
                writes || with_.inherit_codex != without_.inherit_codex);
  }

  void write(const fs::path& path, const char* key = read_write_key) {
    const bool metadata = is_metadata(path);
    const bool plain = !metadata && !is_restricted(path, Access::write);
    const char* effect = metadata            ? "writes what other programs run or trust"
                         : !in_project(path) ? "writes outside the project"
                         : plain             ? "writes in the project"
                                             : "writes where your own settings forbid it";
    const bool granted = lower_.decide(path).access == Access::write && !without_.inherit_codex;
    review_.ask({.setting = key, .value = path, .effect = effect, .covered_by_parent = plain},
                !granted && (!plain || !in_project(path) || project_is_held_read_only()));
  }

  // Granting "." protects less than the workspace profile does.
  void exposed_metadata() {
    const Node* cause = review_.written(read_write_key);
    if (cause == nullptr) cause = review_.written("sandbox.profile");
    if (cause == nullptr) return;
    const FileRules files = make_policy(with_, review_.context).policy.files;
    for (const fs::path& path : guarded_beneath(project_)) {
      const FileRule& rule = files.decide(path);
      if (rule.access != Access::write || rule.path == path) continue;
      review_.ask({.setting = read_write_key,
                   .value = path,
                   .effect = "writes what other programs run or trust",
                   .source = cause->source},
                  lower_.decide(path).access != Access::write);
    }
  }

  void read(const fs::path& path) {
    const bool special = is_within(path, "/dev") || is_within(path, "/proc");
    review_.ask({.setting = read_only_key,
                 .value = path,
                 .effect = "reads this, even if it would be hidden",
                 .covered_by_parent = !special && !is_restricted(path, Access::read)},
                special || without_.inherit_codex || lower_.decide(path).access == Access::none);
  }

  // A list replaces the one below it, and so lifts whatever it does not repeat.
  void dropped(const char* key, const std::vector<PathSetting>& lower, Access allowed) {
    if (review_.written(key) == nullptr) return;
    std::set<fs::path> kept;
    for (const PathSetting& setting : with_.deny) kept.insert(place(setting));
    if (allowed == Access::read) {
      for (const PathSetting& setting : with_.read_only) kept.insert(place(setting));
    }
    for (const PathSetting& setting : lower) {
      const fs::path path = place(setting);
      if (kept.contains(path)) continue;
      review_.ask({.setting = key,
                   .value = "without " + path.string(),
                   .effect = "drops an entry of your own list",
                   .lower_key = key},
                  true);
    }
  }

  void temporary_directories() {
    if (with_.tempdir != Tempdir::read_write) return;
    review_.ask({"sandbox.tempdir", "read_write", "writes the host's temporary directories"},
                without_.tempdir != Tempdir::read_write);
    for (const char* key : {"environment.TMPDIR", "environment.TEMP", "environment.TMP"}) {
      const Node* value = review_.project.tree.find(key);
      if (value == nullptr || value->is(Node::Kind::null) || value->text.empty()) continue;
      review_.ask({.setting = key,
                   .value = resolve(project_ / value->text).path,
                   .effect = "writes there, as a temporary directory",
                   .lower_key = "sandbox.tempdir"},
                  true);
    }
  }

  void baseline() {
    constexpr const char* key = "sandbox.filesystem.baseline";
    const bool was_minimal = without_.baseline == Baseline::minimal;
    if (with_.baseline == Baseline::host) {
      review_.ask({key, "host", "reads the whole host"}, was_minimal);
    } else if (was_minimal) {
      for (const char* language : {"python", "r.executable"}) {
        const Node* choice = review_.project.tree.find(language);
        if (choice == nullptr || !leaves_project(*choice)) continue;
        review_.ask({.setting = language,
                     .value = to_inline_yaml(*choice),
                     .effect = "reads an installation outside the project",
                     .lower_key = key},
                    true);
      }
    }
  }

  bool leaves_project(const Node& node) const {
    if (node.is(Node::Kind::text) && !node.text.empty()) return !in_project(place({node.text}));
    return std::ranges::any_of(node.children,
                               [this](const Node& child) { return leaves_project(child); });
  }

  Review& review_;
  const fs::path& project_;
  const SandboxSettings& with_;
  const SandboxSettings& without_;
  FileRules lower_;
};

}  // namespace

void review_files(Review& review) { FileReview(review).run(); }

}  // namespace sandcell::policy
