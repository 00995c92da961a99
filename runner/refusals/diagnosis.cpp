#include "runner/refusals/diagnosis.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <system_error>

#include "runner/refusals/mentions.hpp"
#include "runner/refusals/symptoms.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;
using policy::Access;
using Refusal = std::optional<policy::Explanation>;

// Checking a path takes a system call for each of its parts, on the thread that serves everyone.
constexpr std::size_t most_complaints = 32;
constexpr std::size_t most_checks = 32;
constexpr std::size_t longest_path = 1024;

constexpr auto database_endings =
    std::to_array<std::string_view>({".db", ".db3", ".sqlite", ".sqlite3", ".gpkg"});
constexpr auto picture_endings =
    std::to_array<std::string_view>({".png", ".svg", ".pdf", ".jpg", ".jpeg", ".tiff", ".eps"});

Refusal if_refused(policy::Explanation explanation) {
  return explanation.allowed ? Refusal() : std::move(explanation);
}

class Diagnosis {
 public:
  Diagnosis(const Evidence& evidence, const policy::Policy& policy, const StoragePaths& storage)
      : evidence_(evidence), policy_(policy), storage_(storage) {}

  Refusal run() {
    for (const std::string& name : policy_.hidden_variables) {
      if (complains_of(evidence_.output, name)) return policy::explain_variable(policy_, name);
    }
    if (!policy_.enforced) return {};
    std::vector<Complaint> complaints = find_complaints(evidence_.output);
    complaints.resize(std::min(complaints.size(), most_complaints));
    for (const Complaint& complaint : complaints) {
      if (auto refusal = from_its_words(complaint)) return refusal;
    }
    for (const Complaint& complaint : complaints) {
      if (auto refusal = from_the_code(complaint)) return refusal;
    }
    return {};
  }

 private:
  Refusal from_its_words(const Complaint& complaint) {
    const Symptom symptom = complaint.symptom;
    if (symptom == Symptom::no_network || symptom == Symptom::no_answer) {
      const auto hosts = hosts_in(complaint.line);
      if (!hosts.empty()) return if_refused(policy::explain_connection(policy_, hosts.front()));
    } else if (symptom != Symptom::no_database && symptom != Symptom::no_picture) {
      for (const std::string& text : paths_in(complaint)) {
        if (auto refusal = check_path(text, symptom)) return refusal;
      }
    }
    return {};
  }

  // For a message that does not say what it is about.
  Refusal from_the_code(const Complaint& complaint) {
    if (!asked_the_code_.insert(complaint.symptom).second) return {};
    switch (complaint.symptom) {
      case Symptom::no_database:
        return check_written_literals(database_endings);
      case Symptom::no_picture:
        return check_written_literals(picture_endings);
      case Symptom::forbidden:
        return paths_in(complaint).empty() ? check_socket_literals() : Refusal();
      case Symptom::no_network:
        return hosts_in(complaint.line).empty() ? check_network() : Refusal();
      default:
        return {};
    }
  }

  Refusal check_path(const std::string& text, Symptom symptom) {
    const auto path = host_path(text);
    if (!path) return {};
    if (symptom == Symptom::read_only) {
      return if_refused(policy::explain_file(policy_, *path, Access::write));
    }
    if (auto hidden = if_refused(policy::explain_file(policy_, *path, std::nullopt))) return hidden;
    return symptom == Symptom::forbidden ? check_socket(*path) : Refusal();
  }

  Refusal check_written_literals(std::span<const std::string_view> endings) {
    for (const std::string& text : literals_in(evidence_.code)) {
      if (std::ranges::none_of(endings, [&](auto end) { return text.ends_with(end); })) continue;
      // The last such name decides: an earlier one may be of a file that was only read.
      return check_path(text, Symptom::read_only);
    }
    return {};
  }

  Refusal check_socket_literals() {
    for (const std::string& text : literals_in(evidence_.code)) {
      const auto path = host_path(text);
      if (!path || !policy::explain_file(policy_, *path, Access::read).allowed) continue;
      if (auto refusal = check_socket(*path)) return refusal;
    }
    return {};
  }

  // Only for a path that code may read, since the answer shows what is there.
  Refusal check_socket(const fs::path& path) const {
    std::error_code ignored;
    if (!fs::is_socket(path, ignored)) return {};
    return if_refused(policy::explain_socket(policy_, path));
  }

  Refusal check_network() const {
    if (policy_.network != policy::Network::restricted) return {};
    const auto hosts = hosts_in(evidence_.code);
    if (hosts.size() != 1) return policy::explain_connection(policy_, std::nullopt);
    return policy::explain_connection(policy_, hosts.front());
  }

  // Nothing for a path of the sandbox's own, which the policy's rules are not about.
  std::optional<fs::path> host_path(const std::string& text) {
    if (text.empty() || text.size() > longest_path || text.find('\0') != std::string::npos ||
        ++checks_ > most_checks) {
      return std::nullopt;
    }
    if (!text.starts_with('/') && directory_.empty()) directory_ = evidence_.directory();
    fs::path path = directory_ / text;
    if (is_own(path.lexically_normal()) || is_own(policy::resolve(path).path)) return std::nullopt;
    return path;
  }

  bool is_own(const fs::path& path) const {
    const std::array own{&storage_.temporary, &storage_.home, &storage_.results, &storage_.runtime};
    return policy::is_in_private_tmp(policy_, path) || policy::is_within(path, "/proc") ||
           std::ranges::any_of(own, [&](auto* root) { return policy::is_within(path, *root); });
  }

  const Evidence& evidence_;
  const policy::Policy& policy_;
  const StoragePaths& storage_;
  fs::path directory_;
  std::size_t checks_ = 0;
  std::set<Symptom> asked_the_code_;
};

}  // namespace

Refusal diagnose(const Evidence& evidence, const policy::Policy& policy,
                 const StoragePaths& storage) {
  return Diagnosis(evidence, policy, storage).run();
}

}  // namespace sandcell::runner
