#include "server/tools/session_table.hpp"

#include <algorithm>
#include <stdexcept>

#include "server/metrics.hpp"

namespace sandcell::server {
namespace {

constexpr std::size_t most_remembered_expiries = 4096;

}  // namespace

std::shared_ptr<runner::Session> SessionTable::join(const SessionKey& key,
                                                    const Permissions& client) {
  const auto found = entries_.find(key);
  if (found == entries_.end()) return nullptr;
  if (found->second.permissions != client.codex) {
    throw std::runtime_error(
        "That session began under different client permissions. Nothing ran. Use another session "
        "name, or end it with control \"close\".");
  }
  found->second.set_aside = false;
  return found->second.session;
}

std::shared_ptr<runner::Session> SessionTable::add(
    const SessionKey& key, const Permissions& client, const std::string& placement,
    const std::function<std::shared_ptr<runner::Session>()>& start) {
  make_room();
  const auto require_room = [&](const char* setting, std::size_t live, std::size_t limit) {
    if (live < limit) return;
    ++metrics().sessions_refused;
    throw std::runtime_error(std::string("no new session: ") + setting + " is " +
                             std::to_string(limit) + ". End one with control \"close\"" +
                             (shared_ ? ", or try again when another agent has finished. " : ". ") +
                             describe());
  };
  if (const auto limit = limits_.max_sessions_per_token; limit && shared_) {
    require_room("server.max_sessions_per_token", entries_.size(), *limit);
  }
  require_room("server.max_sessions", metrics().live_sessions, limits_.max_sessions);

  auto session = start();
  entries_.emplace(key, Entry{session, client.codex, placement});
  ++metrics().live_sessions;
  ++metrics().sessions_started;
  if (entries_.size() == 1) schedule_expiry();
  return session;
}

void SessionTable::touch(const SessionKey& key) {
  if (const auto found = entries_.find(key); found != entries_.end()) {
    found->second.last_used = os::Clock::now();
  }
}

bool SessionTable::take_expiry(const SessionKey& key) { return std::erase(expired_, key) > 0; }

std::optional<std::vector<runner::Part>> SessionTable::close(const SessionKey& key,
                                                             std::string note) {
  const auto entry = entries_.extract(key);
  if (!entry) return std::nullopt;
  --metrics().live_sessions;
  if (entries_.empty()) expiry_.cancel();
  entry.mapped().session->add_note(std::move(note));
  return entry.mapped().session->close();
}

void SessionTable::close_all() {
  while (!entries_.empty()) close(SessionKey(entries_.begin()->first));
}

std::string SessionTable::describe() const {
  std::string names;
  for (const auto& [key, entry] : entries_) {
    if (key.kind != SessionKey::Kind::named) continue;
    names.append(names.empty() ? "\"" : ", \"").append(key.name).append("\"");
  }
  return names.empty() ? "No named session is live" : "Live: " + names;
}

void SessionTable::set_aside(const SessionKey& key) {
  if (const auto found = entries_.find(key); found != entries_.end())
    found->second.set_aside = true;
}

void SessionTable::make_room() {
  if (metrics().live_sessions < limits_.max_sessions &&
      entries_.size() < limits_.max_sessions_per_token.value_or(limits_.max_sessions)) {
    return;
  }
  const decltype(entries_)::value_type* oldest = nullptr;
  for (const auto& candidate : entries_) {
    const Entry& entry = candidate.second;
    if (!entry.set_aside || entry.session->busy()) continue;
    if (oldest == nullptr || entry.last_used < oldest->second.last_used) oldest = &candidate;
  }
  if (oldest != nullptr) expire(SessionKey(oldest->first));
}

void SessionTable::expire(const SessionKey& key) {
  close(key);
  ++metrics().sessions_expired;
  if (expired_.size() == most_remembered_expiries) expired_.pop_front();
  expired_.push_back(key);
}

void SessionTable::schedule_expiry() {
  if (shared_) expiry_.after(limits_.idle_time / 8, [this] { expire_idle(); });
}

void SessionTable::expire_idle() {
  const auto now = os::Clock::now();
  std::vector<SessionKey> idle;
  for (auto& [key, entry] : entries_) {
    // A cell that ended since the last look may have done so only just now.
    const bool busy = entry.session->busy();
    if (std::exchange(entry.was_busy, busy) || busy) entry.last_used = now;
    if (now - entry.last_used >= limits_.idle_time) idle.push_back(key);
  }
  for (const SessionKey& key : idle) expire(key);
  if (!entries_.empty()) schedule_expiry();
}

}  // namespace sandcell::server
