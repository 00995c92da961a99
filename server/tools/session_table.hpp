#pragma once

#include <compare>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "os/loop/watch.hpp"
#include "policy/settings.hpp"
#include "runner/session/session.hpp"
#include "server/tools/permissions.hpp"

namespace sandcell::server {

struct SessionKey {
  enum class Kind { named, connection, conversation };
  Kind kind = Kind::named;
  std::string name;

  auto operator<=>(const SessionKey&) const = default;
};

// One tenant's live sessions, within the limits of `server`.
class SessionTable {
 public:
  // The per-token limit and idle expiry apply only if the server is `shared`.
  SessionTable(const policy::ServerSettings& limits, bool shared)
      : limits_(limits), shared_(shared) {}
  SessionTable(const SessionTable&) = delete;
  SessionTable& operator=(const SessionTable&) = delete;
  ~SessionTable() { close_all(); }

  bool contains(const SessionKey& key) const { return entries_.contains(key); }
  bool busy(const SessionKey& key) const {
    return contains(key) && entries_.at(key).session->busy();
  }

  // The name that a live session was added with.
  const std::string& placement_of(const SessionKey& key) const {
    return entries_.at(key).placement;
  }

  // Null if there is none. Throws std::runtime_error if it runs under other permissions.
  std::shared_ptr<runner::Session> join(const SessionKey& key, const Permissions& client);

  // Throws std::runtime_error, naming the setting, if a limit has been reached.
  std::shared_ptr<runner::Session> add(
      const SessionKey& key, const Permissions& client, const std::string& placement,
      const std::function<std::shared_ptr<runner::Session>()>& start);

  // Until it is joined again, the session gives way to a new one that would pass a limit.
  void set_aside(const SessionKey& key);

  // Restarts the session's idle time.
  void touch(const SessionKey& key);

  // Whether the session was ended for being idle. Says so once.
  bool take_expiry(const SessionKey& key);

  // Returns its uncollected output, or nothing if there was no such session. `note` is its last.
  std::optional<std::vector<runner::Part>> close(const SessionKey& key, std::string note = "");
  void close_all();

  // A sentence that lists the named sessions.
  std::string describe() const;

 private:
  struct Entry {
    std::shared_ptr<runner::Session> session;
    std::optional<policy::CodexPermissions> permissions;
    std::string placement;
    os::Clock::time_point last_used = os::Clock::now();
    bool was_busy = false;
    bool set_aside = false;
  };

  void make_room();
  void expire(const SessionKey& key);
  void schedule_expiry();
  void expire_idle();

  policy::ServerSettings limits_;
  bool shared_;
  std::map<SessionKey, Entry> entries_;
  std::deque<SessionKey> expired_;
  os::Timer expiry_;
};

}  // namespace sandcell::server
