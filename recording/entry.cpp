#include "recording/entry.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "recording/time.hpp"

namespace sandcell::recording {
namespace {

using Json = nlohmann::json;

// In the order of Entry, and of Ending::Status.
constexpr std::array<std::string_view, std::variant_size_v<Entry>> kinds{
    "header",  "note",   "cell",    "output",   "plot",  "notice",
    "refusal", "ending", "restart", "rollback", "closed"};
constexpr std::array<std::string_view, 5> statuses{"succeeded", "failed", "interrupted", "died",
                                                   "abandoned"};

// The one description of the stored form, for both directions. `Stored` may be const.
template <typename Stored, typename Visit>
void for_each_field(Stored& entry, const Visit& field) {
  using Kind = std::remove_const_t<Stored>;
  if constexpr (std::is_same_v<Kind, Header>) {
    field("version", entry.version);
    field("time", entry.time);
    field("directory", entry.directory);
    field("session", entry.session);
    field("token", entry.token);
    field("policy", entry.policy);
    field("placement", entry.placement);
  } else if constexpr (std::is_same_v<Kind, Cell>) {
    field("number", entry.number);
    field("time", entry.time);
    field("language", entry.language);
    field("code", entry.code);
  } else if constexpr (std::is_same_v<Kind, Plot>) {
    field("png", entry.png_base64);
  } else if constexpr (std::is_same_v<Kind, Ending>) {
    field("status", entry.status);
    field("duration_ms", entry.duration);
  } else if constexpr (std::is_same_v<Kind, Rollback>) {
    field("cells", entry.cells);
  } else if constexpr (!std::is_empty_v<Kind>) {
    field("text", entry.text);
  }
}

std::string write(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}
std::string write(const std::optional<std::string>& text) { return text ? write(*text) : ""; }
std::string write(int number) { return std::to_string(number); }
std::string write(Time time) { return '"' + format_time(time) + '"'; }
std::string write(std::chrono::milliseconds duration) { return std::to_string(duration.count()); }
std::string write(const std::vector<int>& numbers) { return Json(numbers).dump(); }
std::string write(Ending::Status status) {
  return '"' + std::string(statuses.at(static_cast<std::size_t>(status))) + '"';
}

template <typename Number>
bool is_count(const Json& value) {
  return value.is_number_unsigned() &&
         std::cmp_less_equal(value.get<std::uint64_t>(), std::numeric_limits<Number>::max());
}

// Each gives whether the value was of its type.
bool read(const Json& value, std::string& text) {
  if (value.is_string()) value.get_to(text);
  return value.is_string();
}
bool read(const Json& value, std::optional<std::string>& text) {
  return read(value, text.emplace());
}
bool read(const Json& value, int& number) {
  if (!is_count<int>(value)) return false;
  value.get_to(number);
  return true;
}
bool read(const Json& value, Time& time) {
  std::string text;
  const auto parsed = read(value, text) ? parse_time(text) : std::nullopt;
  time = parsed.value_or(Time());
  return parsed.has_value();
}
bool read(const Json& value, std::chrono::milliseconds& duration) {
  if (!is_count<std::int64_t>(value)) return false;
  duration = std::chrono::milliseconds(value.get<std::int64_t>());
  return true;
}
bool read(const Json& value, std::vector<int>& numbers) {
  return value.is_array() && std::ranges::all_of(value, [&](const Json& item) {
           return read(item, numbers.emplace_back());
         });
}
bool read(const Json& value, Ending::Status& status) {
  std::string name;
  if (!read(value, name)) return false;
  const auto index = static_cast<std::size_t>(std::ranges::find(statuses, name) - statuses.begin());
  if (index == statuses.size()) return false;
  status = static_cast<Ending::Status>(index);
  return true;
}

template <std::size_t index = 0>
std::optional<Entry> blank_entry(std::string_view kind) {
  if constexpr (index == kinds.size()) {
    return std::nullopt;
  } else {
    if (kind == kinds[index]) return Entry(std::in_place_index<index>);
    return blank_entry<index + 1>(kind);
  }
}

}  // namespace

std::string encode(const Entry& entry) {
  std::string line = R"({"kind":")";
  line.append(kinds.at(entry.index())).append("\"");
  const auto append = [&](const char* name, const auto& value) {
    const std::string text = write(value);
    if (!text.empty()) line.append(",\"").append(name).append("\":").append(text);
  };
  std::visit([&](const auto& stored) { for_each_field(stored, append); }, entry);
  line.append("}\n");
  return line;
}

std::optional<Entry> decode(std::string_view line) {
  const Json object = Json::parse(line, nullptr, false);
  bool whole = true;
  const auto take = [&](const char* name, auto& value) {
    const auto found = object.find(name);
    constexpr bool optional = requires { value.has_value(); };
    whole = whole && (found == object.end() ? optional : read(*found, value));
  };
  std::string kind;
  take("kind", kind);
  std::optional<Entry> entry = blank_entry(kind);
  if (!entry) return std::nullopt;

  // A later format's header may have other fields, and must still tell of its version.
  if (auto* header = std::get_if<Header>(&*entry)) {
    take("version", header->version);
    if (whole && header->version > format_version) return entry;
  }
  std::visit([&](auto& stored) { for_each_field(stored, take); }, *entry);
  if (!whole) return std::nullopt;
  return entry;
}

}  // namespace sandcell::recording
