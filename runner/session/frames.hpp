#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

// The control protocol of docs/worker-protocol.md, without I/O.
namespace sandcell::runner {

enum class Order : char {
  run = 'C',
  run_sql = 'S',
  use_libraries = 'L',
  serve = 'R',
  copy = 'K',
  wake = 'U',
  answer = 'A'
};

std::string encode_frame(Order order, std::string_view payload);

struct Report {
  enum class Kind {
    began,
    image,
    wants_input,
    got_input,
    question,
    answer,
    succeeded,
    failed,
    interrupted
  };
  Kind kind;
  std::string payload;  // Of an image, a question or an answer.
};

// The worker broke the protocol.
class BadFrame : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Reads a worker's frames, trusting none. Holds at most one frame beyond what it is fed.
class FrameReader {
 public:
  void feed(std::string_view bytes) { buffer_ += bytes; }

  // The next whole frame. Throws BadFrame as soon as one cannot be valid.
  std::optional<Report> next();

 private:
  std::string buffer_;
};

}  // namespace sandcell::runner
