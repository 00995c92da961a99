#include "runner/sandbox/protection/name_watch.hpp"

#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <optional>
#include <string_view>
#include <utility>

#include "runner/sandbox/file_view.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t changes_of_name = IN_CREATE | IN_DELETE | IN_MOVE;

// What is gone has been reported by its parent. What this user can neither list nor change, such as
// a /home of mode 0711, changes only at an administrator's hand.
bool needs_no_watch(const fs::path& directory, int error) {
  return error == ENOENT || error == ENOTDIR || (error == EACCES && !user_can_get(directory, W_OK));
}

}  // namespace

class NameWatch::Notifier {
 public:
  // Never destroyed: closing an inotify instance blocks for many milliseconds.
  static Notifier& instance() {
    static auto* const notifier = new Notifier;
    return *notifier;
  }

  // The directory's watch descriptor, or -1 if it needs none.
  int join(NameWatch& watch, const fs::path& directory) {
    if (!reader_) {
      reader_.emplace(os::duplicate(inotify_.get()));
      reader_->while_readable([this] { catch_up(); });
    }
    const int id = ::inotify_add_watch(inotify_.get(), directory.c_str(),
                                       changes_of_name | IN_ONLYDIR | IN_DONT_FOLLOW);
    const int error = errno;
    if (id >= 0) {
      watchers_[id].insert(&watch);
    } else if (!needs_no_watch(directory, error)) {
      const char* fix = error == ENOSPC ? " (raise the sysctl fs.inotify.max_user_watches)" : "";
      errno = error;
      os::throw_errno("cannot watch the protected paths in " + directory.string() + fix);
    }
    return id;
  }

  void leave(NameWatch& watch) {
    for (const auto& [id, names] : watch.names_) {
      watchers_[id].erase(&watch);
      if (!watchers_[id].empty()) continue;
      watchers_.erase(id);
      ::inotify_rm_watch(inotify_.get(), id);
    }
    if (watchers_.empty()) reader_.reset();  // It would keep the loop running.
  }

  // Takes what is queued now and no more, however fast events arrive.
  void catch_up() {
    int queued = 0;
    if (::ioctl(inotify_.get(), FIONREAD, &queued) < 0 || queued == 0) return;
    std::string bytes(queued, '\0');
    const ssize_t size = ::read(inotify_.get(), bytes.data(), bytes.size());
    for (ssize_t at = 0; at < size;) {
      inotify_event event{};
      std::memcpy(&event, bytes.data() + at, sizeof event);
      deliver(event, event.len > 0 ? bytes.data() + at + sizeof event : "");
      at += static_cast<ssize_t>(sizeof event + event.len);
    }
  }

 private:
  Notifier()
      : inotify_(os::checked(
            ::inotify_init1(IN_NONBLOCK | IN_CLOEXEC),
            "cannot watch the protected paths (raise the sysctl fs.inotify.max_user_instances)")) {}

  // An event without a name concerns the whole directory.
  void deliver(const inotify_event& event, std::string_view name) {
    if ((event.mask & IN_Q_OVERFLOW) != 0) {
      for (const auto& [id, watches] : watchers_) {
        for (NameWatch* watch : watches) watch->note_change();
      }
    } else if (const auto found = watchers_.find(event.wd); found != watchers_.end()) {
      for (NameWatch* watch : found->second) {
        if (name.empty() || watch->names_[event.wd].contains(name)) watch->note_change();
      }
    }
  }

  os::Fd inotify_;
  std::optional<os::Watch> reader_;
  std::map<int, std::set<NameWatch*>> watchers_;
};

NameWatch::NameWatch(std::function<void()> on_change) : on_change_(std::move(on_change)) {
  Notifier::instance().catch_up();  // The past is no news to this one.
}

NameWatch::~NameWatch() { Notifier::instance().leave(*this); }

void NameWatch::add(const fs::path& path) {
  const fs::path directory = path.parent_path();
  auto known = directories_.find(directory.native());
  if (known == directories_.end()) {
    known = directories_.emplace(directory, Notifier::instance().join(*this, directory)).first;
  }
  if (known->second >= 0) names_[known->second].insert(path.filename());
}

bool NameWatch::has_changed() {
  Notifier::instance().catch_up();
  return changed_;
}

void NameWatch::note_change() {
  if (!std::exchange(changed_, true)) telling_.after({}, on_change_);
}

}  // namespace sandcell::runner
