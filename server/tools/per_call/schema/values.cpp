#include "server/tools/per_call/schema/values.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <set>

#include "policy/config/wording.hpp"

namespace sandcell::server::schema {
namespace {

constexpr std::size_t bytes_per_step = 64;
constexpr std::size_t steps_per_matched_byte = 16;
constexpr std::size_t steps_per_sorted_value = 16;

// Wide enough for any 64-bit integer.
long double exact(const Json& number) { return number.get<long double>(); }

bool is_whole(const Json& number) { return std::trunc(exact(number)) == exact(number); }

// As a double, 0.3 is not quite three times 0.1.
bool is_multiple(const Json& number, const Json& unit) {
  const long double rest = std::abs(std::remainder(exact(number), exact(unit)));
  return rest <= (is_whole(unit) ? 0 : std::abs(exact(number)) * 1e-15L);
}

Fault number_fault(const Json& number, const Rule& rule) {
  for (const Bound& bound : rule.bounds) {
    const long double margin = (exact(number) - exact(bound.limit)) * (bound.upper ? -1 : 1);
    if (margin > 0 || (margin == 0 && !bound.exclusive)) continue;
    const char* const inclusive = bound.upper ? "must be at most " : "must be at least ";
    const char* const exclusive = bound.upper ? "must be less than " : "must be more than ";
    return (bound.exclusive ? exclusive : inclusive) + bound.limit.dump();
  }
  if (rule.multiple_of && !is_multiple(number, *rule.multiple_of)) {
    return "must be a multiple of " + rule.multiple_of->dump();
  }
  return std::nullopt;
}

Fault count_fault(std::size_t found, const Count& count, const std::string& unit) {
  const bool too_few = found < count.least;
  const std::size_t limit = too_few ? count.least : count.most.value_or(found);
  if (!too_few && found <= limit) return std::nullopt;
  return (too_few ? "must have at least " : "must have at most ") + std::to_string(limit) + " " +
         unit + (limit == 1 ? "" : "s") + ", not " + std::to_string(found);
}

Fault string_fault(const std::string& text, const Rule& rule) {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
  const auto length = static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
  if (auto fault = count_fault(length, rule.characters, "character")) return fault;
  if (rule.pattern && !rule.pattern->is_found_in(text)) {
    return "must match the pattern " + rule.pattern->source();
  }
  return std::nullopt;
}

// The library's own comparison takes 2^64 - 1 for -1.
std::partial_ordering compare(const Json& a, const Json& b) {
  if (a.is_number() && b.is_number()) return exact(a) <=> exact(b);
  if (a.type() != b.type() || !a.is_structured()) return a <=> b;
  for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end(); ++x, ++y) {
    if (a.is_object() && x.key() != y.key()) return x.key() <=> y.key();
    if (const auto order = compare(*x, *y); std::is_neq(order)) return order;
  }
  return a.size() <=> b.size();
}

bool repeats_an_item(const Json& array) {
  const auto less = [](const Json* a, const Json* b) { return std::is_lt(compare(*a, *b)); };
  std::set<const Json*, decltype(less)> seen;
  return std::ranges::any_of(array, [&](const Json& item) { return !seen.insert(&item).second; });
}

Fault array_fault(const Json& array, const Rule& rule) {
  if (rule.unique_items && repeats_an_item(array)) return "must not repeat an item";
  return count_fault(array.size(), rule.items, "item");
}

std::size_t weight(const Json& value) {
  if (value.is_string()) return 1 + value.get_ref<const std::string&>().size() / bytes_per_step;
  std::size_t sum = 1;
  if (!value.is_structured()) return sum;
  for (auto part = value.begin(); part != value.end(); ++part) {
    sum += weight(*part) + (value.is_object() ? part.key().size() / bytes_per_step : 0);
  }
  return sum;
}

std::string with_article(const std::string& type) {
  if (type == "null") return type;
  return (type == "array" || type == "integer" || type == "object" ? "an " : "a ") + type;
}

}  // namespace

bool has_type(const Json& value, const std::string& type) {
  return type == "integer" ? value.is_number() && is_whole(value) : type == value.type_name();
}

std::string type_fault(const Json& value, const std::vector<std::string>& types) {
  std::vector<std::string> names(types.size());
  std::ranges::transform(types, names.begin(), with_article);
  return "must be " + policy::one_of(names) + ", not " +
         (value.is_number() ? value.dump() : with_article(value.type_name()));
}

Fault value_fault(const Json& value, const Rule& rule) {
  for (const Json& choices : rule.choices) {
    const auto is_value = [&](const Json& choice) { return std::is_eq(compare(choice, value)); };
    if (std::ranges::any_of(choices, is_value)) continue;
    return choices.size() == 1 ? "must be " + choices[0].dump()
                               : "must be one of " + choices.dump();
  }
  if (value.is_number()) return number_fault(value, rule);
  if (value.is_string()) return string_fault(value.get_ref<const std::string&>(), rule);
  if (value.is_array()) return array_fault(value, rule);
  return value.is_object() ? count_fault(value.size(), rule.members, "member") : std::nullopt;
}

std::size_t value_cost(const Json& value, const Rule& rule) {
  std::size_t steps = 0;
  for (const Json& choices : rule.choices) steps += weight(choices);
  if (value.is_array() && rule.unique_items) steps += weight(value) * steps_per_sorted_value;
  if (!value.is_string()) return steps;
  const std::size_t bytes = value.get_ref<const std::string&>().size();
  return steps + (rule.pattern ? (bytes + 1) * steps_per_matched_byte : bytes / bytes_per_step);
}

}  // namespace sandcell::server::schema
