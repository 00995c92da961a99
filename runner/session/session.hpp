#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "os/loop/condition.hpp"
#include "os/loop/task.hpp"
#include "policy/language.hpp"
#include "policy/requirements.hpp"
#include "runner/output/outcome.hpp"

namespace sandcell::runner {

struct Cell {
  policy::Language language;
  std::string code;
};

enum class Control { none, interrupt, restart, undo };

// Acted on in this order: the control, the requirements, the cell, the input. With none of them it
// is a poll.
struct Request {
  Control control = Control::none;
  std::optional<policy::RequirementsRequest> requirements;
  std::optional<Cell> cell;
  std::optional<std::string> input;
  std::string note;  // Markdown, for the recording.
  std::chrono::milliseconds timeout{45'000};

  bool has_work() const { return cell || requirements; }
  bool needs_turn() const { return has_work() || control == Control::undo; }
};

// A set of live interpreters, wherever they run.
class Session {
 public:
  virtual ~Session() = default;

  // The caller keeps the session alive until this returns. Cancelling interrupts the request's own
  // cell, and leaves the output for the next request.
  virtual os::Task<Outcome> send(Request request,
                                 std::shared_ptr<os::Cancellation> cancellation) = 0;

  // For the recording, as a request's note is.
  virtual void add_note(std::string text) = 0;

  // Ends the interpreters and makes every waiting request return. Gives what none will collect.
  virtual std::vector<Part> close() = 0;

  // Whether a cell runs or a request waits.
  virtual bool busy() const = 0;
};

}  // namespace sandcell::runner
