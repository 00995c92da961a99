#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "net/http_message.hpp"

namespace sandcell::net {

class BadMessage : public std::runtime_error {
 public:
  explicit BadMessage(const std::string& what, int status = 400)
      : std::runtime_error(what), status_(status) {}
  int status() const { return status_; }

 private:
  int status_;
};

// Parses one HTTP/1 message with Beast, and also refuses any framing that two readers could take
// differently. No I/O.
class HttpParser {
 public:
  enum class Kind { request, response, response_without_body };

  explicit HttpParser(Kind kind);
  HttpParser(const HttpParser&) = delete;
  HttpParser& operator=(const HttpParser&) = delete;
  ~HttpParser();

  // Takes what belongs to the head, or else to the body, and returns how much that was. The caller
  // offers the rest again, with more. Appends body bytes to `body`. Throws BadMessage.
  std::size_t feed(std::string_view bytes, std::string& body);

  // The connection has ended. Throws BadMessage unless that is how this message ends.
  void feed_end();

  bool has_head() const;
  bool done() const;
  Head& head();

  struct Engine;

 private:
  std::unique_ptr<Engine> engine_;
};

}  // namespace sandcell::net
