#include "net/http_reader.hpp"

namespace sandcell::net {

os::Task<bool> HttpReader::read_head() {
  std::string no_body;
  for (bool begun = false; !parser_.has_head(); begun = true) {
    const std::string_view bytes = co_await channel_.read();
    if (bytes.empty() && !begun) co_return false;
    if (bytes.empty()) throw BadMessage("the connection ended in the middle of the headers");
    parse(bytes, no_body);
  }
  co_return true;
}

os::Task<std::string> HttpReader::read_body() {
  std::string body;
  while (body.empty() && !done()) {
    const std::string_view bytes = co_await channel_.read();
    if (bytes.empty()) {
      parser_.feed_end();
    } else {
      parse(bytes, body);
    }
  }
  co_return body;
}

void HttpReader::parse(std::string_view bytes, std::string& body) {
  std::string joined = std::exchange(unparsed_, {});
  if (!joined.empty()) bytes = joined.append(bytes);
  const bool had_head = parser_.has_head();
  for (std::size_t taken = 1; taken > 0 && !bytes.empty(); bytes.remove_prefix(taken)) {
    if (done() || parser_.has_head() != had_head) return channel_.unread(bytes);
    taken = parser_.feed(bytes, body);
  }
  unparsed_ = bytes;
}

}  // namespace sandcell::net
