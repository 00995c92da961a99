#include "protocol/outline.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace sandcell::protocol {
namespace {

constexpr std::size_t max_member_bytes = 256;

}  // namespace

void Outline::feed(std::string_view bytes) {
  for (const char byte : bytes) {
    if (in_string_) {
      scan_string(byte);
    } else {
      scan_structure(byte);
    }
  }
}

std::optional<Id> Outline::id() const {
  if (depth_ != 0 || id_member_.empty()) return std::nullopt;
  const auto object = nlohmann::json::parse("{" + id_member_ + "}", nullptr, false);
  return object.contains("id") ? Id::from(object["id"]) : std::nullopt;
}

void Outline::scan_string(char byte) {
  keep(byte);
  in_string_ = escaped_ || byte != '"';
  escaped_ = !escaped_ && byte == '\\';
}

void Outline::scan_structure(char byte) {
  switch (byte) {
    case '{':
    case '[':
      deepest_ = std::max(deepest_, ++depth_);
      ++values_;
      break;
    case '}':
    case ']':
      end_member();
      if (depth_ > 0) --depth_;
      break;
    case ',':
      end_member();
      ++values_;
      break;
    case ' ':
    case '\t':
    case '\r':
    case '\n':
      break;
    default:
      in_string_ = byte == '"';
      keep(byte);
  }
}

void Outline::keep(char byte) {
  if (depth_ == 1 && member_.size() < max_member_bytes) member_ += byte;
}

void Outline::end_member() {
  if (depth_ != 1) return;
  if (member_.starts_with(R"("id":)") && member_.size() < max_member_bytes) id_member_ = member_;
  member_.clear();
}

}  // namespace sandcell::protocol
