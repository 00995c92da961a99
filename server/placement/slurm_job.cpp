#include "server/placement/slurm_job.hpp"

#include <algorithm>

#include "os/loop/log.hpp"
#include "policy/printable.hpp"

namespace sandcell::server {
namespace {

constexpr std::chrono::seconds rarest_question{30};  // Administrators dislike a stream of squeues.
constexpr std::size_t longest_reason = 200;

}  // namespace

void QueuedJob::hear(std::string_view line) {
  constexpr std::string_view opening = "srun: job ";
  if (!line.starts_with(opening)) return;
  line.remove_prefix(opening.size());
  const std::string_view id = line.substr(0, line.find_first_not_of("0123456789"));
  if (id.empty() || !line.substr(id.size()).starts_with(" queued")) return on_started();
  id_ = id;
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
}

void QueuedJob::cancel() {
  const auto command = id_.empty() ? std::nullopt : launcher_.beside_srun({"scancel", id_});
  on_started();
  try {
    if (command) const HostProcess scancel(*command, {});
  } catch (const std::exception& error) {
    os::log_warning(error.what());
  }
}

void QueuedJob::ask() {
  const auto command =
      launcher_.beside_srun({"squeue", "--noheader", "--format=%r", "--jobs=" + id_});
  if (!command) return;
  HostProcess::Events events;
  events.printed = [this](std::string_view text) {
    answer_ += text.substr(0, longest_reason - answer_.size());
  };
  events.ended = [this](const std::string& /*how*/) {
    const std::string reason = answer_.substr(0, answer_.find('\n'));
    if (!reason.empty() && reason != "None") reason_ = policy::printable(reason);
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
