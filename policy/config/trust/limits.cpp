#include <limits>

#include "policy/config/emit.hpp"
#include "policy/config/trust/review.hpp"

namespace sandcell::policy {
namespace {

using Amount = std::optional<std::uint64_t>;

void review_limit(Review& review, const char* key, Amount with, Amount without) {
  constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();
  const Node* value = review.merged.find(key);
  review.ask({.setting = key,
              .value = !with              ? "no limit"
                       : value != nullptr ? to_inline_yaml(*value)
                                          : std::to_string(*with),
              .effect = "replaces your limit",
              .amount = with.value_or(unlimited)},
             with.value_or(unlimited) > without.value_or(unlimited));
}

Amount cell_time(const Limits& limits) {
  if (!limits.cell_time) return std::nullopt;
  return static_cast<std::uint64_t>(limits.cell_time->count());
}

}  // namespace

void review_limits(Review& review) {
  const Limits& with = review.with.limits;
  const Limits& without = review.without.limits;
  review_limit(review, "sandbox.limits.memory", with.memory, without.memory);
  review_limit(review, "sandbox.limits.processes", with.processes, without.processes);
  review_limit(review, "sandbox.limits.cell_seconds", cell_time(with), cell_time(without));
}

}  // namespace sandcell::policy
