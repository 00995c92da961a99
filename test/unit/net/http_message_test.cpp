#include "net/http_message.hpp"

#include "catch.hpp"

namespace sandcell::net {

TEST_CASE("header names ignore case, and lists span fields") {
  Headers headers;
  headers.add("Accept", "a , b,,");
  headers.add("Other", "x");
  headers.add("ACCEPT", "\tc");
  CHECK(headers.count("accept") == 2);
  CHECK(headers.items("accept") == std::vector<std::string>{"a", "b", "c"});
  CHECK(headers.get("missing").empty());

  headers.set("accept", headers.get("Accept").substr(0, 1));
  CHECK(headers.text() == "Other: x\r\naccept: a\r\n\r\n");
}

TEST_CASE("responses and chunks state their length") {
  CHECK(whole_response(403, {}, "no") == "HTTP/1.1 403 Forbidden\r\nContent-Length: 2\r\n\r\nno");
  CHECK(chunk("0123456789") == "a\r\n0123456789\r\n");
  CHECK(chunk("") == "0\r\n\r\n");
}

}  // namespace sandcell::net
