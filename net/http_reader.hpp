#pragma once

#include <string>

#include "net/channel.hpp"
#include "net/http_parser.hpp"

namespace sandcell::net {

// Reads one message from a channel, and leaves what follows it there. Throws BadMessage or Broken.
class HttpReader {
 public:
  HttpReader(Channel& channel, HttpParser::Kind kind) : channel_(channel), parser_(kind) {}

  // False if the connection ended before the message began.
  os::Task<bool> read_head();
  Head& head() { return parser_.head(); }

  // The next piece of the body, without its framing. Empty only at its end.
  os::Task<std::string> read_body();
  bool done() const { return parser_.done(); }

 private:
  void parse(std::string_view bytes, std::string& body);

  Channel& channel_;
  HttpParser parser_;
  std::string unparsed_;  // The start of a line.
};

}  // namespace sandcell::net
