#include "server/placement/slurm_job.hpp"

#include <algorithm>
#include <stdexcept>

#include "os/loop/log.hpp"
#include "policy/printable.hpp"

namespace sandcell::server {
namespace {

constexpr std::chrono::seconds rarest_question{30};  // Administrators dislike a stream of squeues.
constexpr std::size_t longest_answer = 16U << 10U;
constexpr std::size_t longest_reason = 200;

// Marks squeue's line, which a login script may print before or after.
constexpr std::string_view label = "reason=";

std::string_view reason_in(std::string_view answer) {
  const std::size_t start = answer.rfind(label);
  if (start == std::string_view::npos) return {};
  answer.remove_prefix(start + label.size());
  const std::string_view reason = answer.substr(0, std::min(answer.find('\n'), longest_reason));
  return reason == "None" ? std::string_view() : reason;
}

}  // namespace

void require_single_task(const policy::Environment& environment) {
  const std::string tasks = policy::value_of(environment, task_count_variable);
  if (tasks.empty() || tasks == "1") return;
  throw std::runtime_error("srun started " + policy::printable(tasks) +
                           " tasks, and each would run every cell. Add --ntasks=1 to the launcher");
}

void QueuedJob::hear(std::string_view line) {
  constexpr std::string_view opening = "srun: job ";
  if (!line.starts_with(opening)) return;
  line.remove_prefix(opening.size());
  const std::string_view id = line.substr(0, line.find_first_not_of("0123456789"));
  on_started();
  if (id.empty() || !line.substr(id.size()).starts_with(" queued")) return;
  id_ = id;
  arm_canceller();
  ask();
}

std::string QueuedJob::describe() const {
  if (id_.empty()) return "";
  return "job " + id_ + " is queued" + (reason_.empty() ? "" : ": " + reason_);
}

void QueuedJob::on_started() {
  id_.clear();
  timer_.cancel();
  squeue_.reset();
  if (canceller_) canceller_->terminate();
  canceller_.reset();
}

// A queued srun on the other side of ssh gets no signal and reads no input. So a shell waits here
// to run scancel when its own input ends, which it does however the gateway dies.
void QueuedJob::arm_canceller() {
  auto command = launcher_.beside_srun({"scancel", "--state=PENDING", id_});
  if (!command) return;
  command->words.insert(command->words.begin(),
                        {"/bin/sh", "-c", R"(read -r _; exec "$@" >/dev/null 2>&1)", "sh"});
  try {
    canceller_.emplace(*command, HostProcess::Events{});
  } catch (const std::exception& error) {
    os::log_warning(error.what());
  }
}

void QueuedJob::ask() {
  const auto command = launcher_.beside_srun(
      {"squeue", "--noheader", "--format=" + std::string(label) + "%r", "--jobs=" + id_});
  if (!command) return;
  HostProcess::Events events;
  events.printed = [this](std::string_view text) {
    answer_ += text.substr(0, longest_answer - answer_.size());
  };
  events.ended = [this](const std::string& /*how*/) {
    if (const std::string reason(reason_in(answer_)); !reason.empty()) {
      reason_ = policy::printable(reason);
    }
    timer_.after(pause_, [this] { ask(); });
    pause_ = std::min<os::Clock::duration>(pause_ * 2, rarest_question);
  };
  answer_.clear();
  try {
    squeue_.emplace(*command, std::move(events));
  } catch (const std::exception& error) {
    os::log_warning(error.what());
  }
}

}  // namespace sandcell::server
