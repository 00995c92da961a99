#include "server/viewer/journals.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "recording/reader.hpp"
#include "recording/store.hpp"

namespace sandcell::server {
namespace {

using nlohmann::json;

constexpr std::size_t longest_list = 200;

// Looking again, unlike inotify, also works for a home on NFS.
constexpr std::chrono::milliseconds look_interval{200};

// So that a long journal neither fills memory nor holds up other requests.
constexpr std::size_t batch_bytes = 256 << 10;
constexpr int batch_entries = 256;

// A directory's name need not be UTF-8.
std::string dump(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::string event(const std::string& name, const std::string& line) {
  return "event: " + name + "\ndata: " + line + "\n";
}

// The id is only ever compared, so it cannot name another file.
recording::Stored find_exactly(const std::filesystem::path& directory, const std::string& id) {
  const auto all = recording::list(directory);
  const auto found = std::ranges::find(all, id, &recording::Stored::id);
  if (found == all.end()) throw net::BadMessage("This recording has been removed.", 404);
  return *found;
}

recording::Reader open_journal(const recording::Stored& stored) {
  try {
    return recording::Reader(stored.file);
  } catch (const std::runtime_error& error) {
    throw net::BadMessage(error.what(), 409);
  }
}

// One journal as events.
class Feed {
 public:
  Feed(recording::Stored stored, std::uint64_t skip)
      : stored_(std::move(stored)), reader_(open_journal(stored_)), skip_(skip) {}

  std::string header() const { return event("header", recording::encode(reader_.header())); }
  bool caught_up() const { return caught_up_; }
  bool ended() const { return caught_up_ && removed_; }

  std::string next_batch() {
    // Asked before reading, so that the last entries come before the news that they were the last.
    std::error_code error;
    removed_ = !std::filesystem::exists(stored_.file, error);
    const bool live = recording::is_live(stored_);

    std::string events;
    caught_up_ = false;
    for (int count = 0; count < batch_entries && events.size() < batch_bytes; ++count) {
      const auto entry = reader_.next();
      if (!entry) return events + catch_up(live);
      told_.clear();
      if (skip_ > 0) {
        --skip_;
      } else {
        events += event("entry", recording::encode(*entry));
      }
    }
    return events;
  }

 private:
  std::string catch_up(bool live) {
    caught_up_ = true;
    const json state{{"live", live}, {"unreadable", reader_.skipped()}};
    const std::string news = event("state", dump(state) + "\n");
    return std::exchange(told_, news) == news ? "" : news;
  }

  recording::Stored stored_;
  recording::Reader reader_;
  std::uint64_t skip_;
  std::string told_;  // The last state, unless an entry has come since.
  bool caught_up_ = false;
  bool removed_ = false;
};

}  // namespace

std::string Journals::list() {
  auto all = recording::list(directory_);
  const std::size_t total = all.size();
  all.resize(std::min(total, longest_list));

  const auto known = std::exchange(headers_, {});
  json sessions = json::array();
  for (const recording::Stored& stored : all) {
    recording::Header header;
    try {
      const auto found = known.find(stored.id);
      header = found == known.end() ? recording::Reader(stored.file).header() : found->second;
      headers_.emplace(stored.id, header);
    } catch (const std::runtime_error&) {
      header.time = stored.changed;  // Listed all the same: following it says what is wrong.
    }
    sessions.push_back({{"id", stored.id},
                        {"time", header.time.time_since_epoch().count()},
                        {"directory", header.directory},
                        {"session", header.session},
                        {"live", recording::is_live(stored)}});
  }
  return dump({{"sessions", sessions}, {"older", total - all.size()}});
}

os::Task<> Journals::follow(Peer& peer, std::string id, std::uint64_t skip) const {
  Feed feed(find_exactly(directory_, id), skip);
  co_await peer.begin_events();
  co_await peer.send_event(feed.header());
  while (!peer.gone()) {
    std::string events = feed.next_batch();
    if (!events.empty()) co_await peer.send_event(std::move(events));
    if (feed.ended()) break;
    if (feed.caught_up()) {
      co_await peer.wait(os::Clock::now() + look_interval);
    } else {
      co_await os::yield();
    }
  }
  co_await peer.end_events();
}

}  // namespace sandcell::server
