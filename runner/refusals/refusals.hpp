#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "policy/explanation.hpp"
#include "runner/refusals/output_sample.hpp"
#include "runner/sandbox/storage.hpp"

namespace sandcell::runner {

// Turns what the policy refused in one session into [sandbox notices, each told once a cell.
class Refusals {
 public:
  // The directory that the current worker is in, if that can be found.
  using FindDirectory = std::function<std::optional<std::filesystem::path>()>;

  // The policy and the paths must outlive this.
  Refusals(const policy::Policy& policy, const StoragePaths& storage, FindDirectory find_directory)
      : policy_(policy), storage_(storage), find_directory_(std::move(find_directory)) {}

  // For a sandbox that no setting widens: `advice` is given where a notice would name one.
  void replace_advice(std::string advice) { advice_ = std::move(advice); }

  void begin_cell(std::string_view code);
  void on_printed(std::string_view text) { output_.append(text); }

  // For a refusal that is known first-hand, as the proxy's are. A few are kept for each result.
  void report(const policy::Explanation& refusal);

  // What was reported since the last call, or else at most one refusal that the output shows.
  std::vector<std::string> take_notices(bool cell_is_over);

 private:
  std::string notice_of(policy::Explanation refusal) const;
  std::filesystem::path directory() const;

  const policy::Policy& policy_;
  const StoragePaths& storage_;
  FindDirectory find_directory_;
  std::string advice_;
  std::string code_;
  OutputSample output_;
  std::vector<std::string> pending_;
  std::set<std::string> told_;
};

}  // namespace sandcell::runner
