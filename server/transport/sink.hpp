#pragma once

#include <string>

namespace sandcell::server {

// Where the server's side of one incoming message goes. For each message, progress() is called any
// number of times, and then exactly one of answer() and no_answer(), perhaps before
// Connection::receive() returns. Each string is one JSON text without a line break.
class Sink {
 public:
  virtual ~Sink() = default;

  // May be dropped if the client is behind.
  virtual void progress(std::string notification) = 0;

  virtual void answer(std::string reply) = 0;

  // The message was no request, or the request was cancelled.
  virtual void no_answer() = 0;
};

}  // namespace sandcell::server
