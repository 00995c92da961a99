#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sandcell::net {

bool equal_ignoring_case(std::string_view one, std::string_view other);

class Headers {
 public:
  struct Field {
    std::string name;
    std::string value;
  };

  void add(std::string_view name, std::string_view value);
  void set(std::string_view name, std::string_view value);
  void erase(std::string_view name);

  // The first value, or "".
  std::string_view get(std::string_view name) const;
  std::size_t count(std::string_view name) const;

  // The comma-separated items of every field with this name.
  std::vector<std::string> items(std::string_view name) const;

  // The lines, and the empty one that ends them.
  std::string text() const;

 private:
  std::vector<Field> fields_;
};

// The start of a request or of a response.
struct Head {
  std::string method;  // Of a request.
  std::string target;
  int status = 0;  // Of a response.
  std::string reason;
  bool is_http_1_1 = true;
  Headers headers;

  std::optional<std::uint64_t> content_length;
  bool chunked = false;
  bool has_body = false;
  bool keep_alive = false;
  bool upgrade = false;
};

// "HTTP/1.1 404 Not Found\r\n".
std::string status_line(int status);

// A whole response with a Content-Length.
std::string whole_response(int status, Headers headers, std::string_view body);

// One piece of a chunked body. An empty piece ends it.
std::string chunk(std::string_view bytes);

}  // namespace sandcell::net
