#include "runner/sandbox/limits/patrol.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>

#include "runner/sandbox/limits/kernel_text.hpp"

namespace sandcell::runner {
namespace {

std::uint64_t last_number(std::string_view line) {
  return leading_number(line.substr(line.rfind(' ') + 1));
}

std::uint64_t read_last_pid() { return last_number(kernel_text("/proc/loadavg")); }

std::uint64_t read_bytes_allocated() {
  const std::string text = kernel_text("/proc/vmstat");
  std::uint64_t pages = 0;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("pgalloc_")) pages += last_number(line);
  }
  return pages * static_cast<std::uint64_t>(getpagesize());
}

}  // namespace

std::shared_ptr<Patrol> Patrol::shared() {
  static std::weak_ptr<Patrol> current;
  auto patrol = current.lock();
  if (!patrol) current = patrol = std::make_shared<Patrol>();
  return patrol;
}

void Patrol::schedule(os::Clock::duration delay, std::function<void()> visit) {
  const auto ticks = static_cast<std::uint64_t>(std::max<os::Clock::rep>(delay.count(), 1));
  const os::Clock::duration grid(std::bit_floor(ticks));
  const auto latest = os::Clock::now() + delay;
  const auto added = visits_.emplace(latest - latest.time_since_epoch() % grid, std::move(visit));
  if (added == visits_.begin()) arm();
}

void Patrol::arm() {
  if (visits_.empty()) return;
  timer_.after(visits_.begin()->first - os::Clock::now(), [this] { make_round(); });
}

void Patrol::make_round() {
  const auto alive = shared();  // A visit may end the last sandbox.
  const auto now = os::Clock::now();
  last_pid_ = allocated_ = std::nullopt;
  in_round_ = true;
  while (!visits_.empty() && visits_.begin()->first <= now) {
    visits_.extract(visits_.begin()).mapped()();
  }
  in_round_ = false;
  arm();
}

std::uint64_t Patrol::last_pid() {
  if (!in_round_ || !last_pid_) last_pid_ = read_last_pid();
  return *last_pid_;
}

std::uint64_t Patrol::bytes_ever_allocated() {
  if (!in_round_ || !allocated_) allocated_ = read_bytes_allocated();
  return *allocated_;
}

}  // namespace sandcell::runner
