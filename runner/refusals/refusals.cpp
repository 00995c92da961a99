#include "runner/refusals/refusals.hpp"

#include <utility>

#include "runner/refusals/diagnosis.hpp"

namespace sandcell::runner {
namespace {

constexpr std::size_t most_code = 16384;
constexpr std::size_t most_in_a_result = 4;
constexpr std::size_t most_remembered = 64;

}  // namespace

void Refusals::begin_cell(std::string_view code) {
  code_ = code.substr(0, most_code);
  told_.clear();
}

void Refusals::report(const policy::Explanation& refusal) {
  if (pending_.size() >= most_in_a_result) return;
  if (told_.size() >= most_remembered) told_ = {pending_.begin(), pending_.end()};
  std::string notice = notice_of(refusal);
  if (told_.insert(notice).second) pending_.push_back(std::move(notice));
}

std::vector<std::string> Refusals::take_notices(bool cell_is_over) {
  const std::string output = output_.take(cell_is_over);
  if (pending_.empty() && !output.empty()) {
    const Evidence evidence{output, code_, [this] { return directory(); }};
    if (const auto refusal = diagnose(evidence, policy_, storage_)) report(*refusal);
  }
  return std::exchange(pending_, {});
}

std::string Refusals::notice_of(policy::Explanation refusal) const {
  if (!advice_.empty() && !refusal.change.empty()) {
    refusal.instead = advice_;
    refusal.change.clear();
  }
  return policy::as_notice(refusal);
}

std::filesystem::path Refusals::directory() const {
  return find_directory_().value_or(
      policy_.temporary_working_directory ? storage_.temporary : policy_.working_directory);
}

}  // namespace sandcell::runner
