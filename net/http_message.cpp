#include "net/http_message.hpp"

#include <algorithm>
#include <array>
#include <boost/beast/core/string.hpp>
#include <boost/beast/http/status.hpp>
#include <charconv>
#include <sstream>

namespace sandcell::net {
namespace {

auto named(std::string_view name) {
  return [name](const Headers::Field& field) { return equal_ignoring_case(field.name, name); };
}

}  // namespace

bool equal_ignoring_case(std::string_view one, std::string_view other) {
  return boost::beast::iequals(one, other);
}

void Headers::add(std::string_view name, std::string_view value) {
  fields_.push_back({std::string(name), std::string(value)});
}

void Headers::set(std::string_view name, std::string_view value) {
  Field field{std::string(name), std::string(value)};  // The arguments may point into a field.
  erase(field.name);
  fields_.push_back(std::move(field));
}

void Headers::erase(std::string_view name) { std::erase_if(fields_, named(name)); }

std::string_view Headers::get(std::string_view name) const {
  const auto found = std::ranges::find_if(fields_, named(name));
  return found == fields_.end() ? std::string_view() : found->value;
}

std::size_t Headers::count(std::string_view name) const {
  return static_cast<std::size_t>(std::ranges::count_if(fields_, named(name)));
}

std::vector<std::string> Headers::items(std::string_view name) const {
  std::vector<std::string> items;
  for (const Field& field : fields_) {
    if (!equal_ignoring_case(field.name, name)) continue;
    std::istringstream list(field.value);
    for (std::string item; std::getline(list >> std::ws, item, ',');) {
      item.erase(item.find_last_not_of(" \t") + 1);
      if (!item.empty()) items.push_back(item);
    }
  }
  return items;
}

std::string Headers::text() const {
  std::string text;
  for (const auto& [name, value] : fields_)
    text.append(name).append(": ").append(value).append("\r\n");
  return text + "\r\n";
}

std::string status_line(int status) {
  namespace http = boost::beast::http;
  const std::string reason(
      http::obsolete_reason(http::int_to_status(static_cast<unsigned>(status))));
  return "HTTP/1.1 " + std::to_string(status) + " " + reason + "\r\n";
}

std::string whole_response(int status, Headers headers, std::string_view body) {
  if (status != 204) headers.set("Content-Length", std::to_string(body.size()));
  return (status_line(status) + headers.text()).append(body);
}

std::string chunk(std::string_view bytes) {
  std::array<char, 16> digits{};
  char* const end = std::to_chars(digits.begin(), digits.end(), bytes.size(), 16).ptr;
  return std::string(digits.begin(), end).append("\r\n").append(bytes).append("\r\n");
}

}  // namespace sandcell::net
