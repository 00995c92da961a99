#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "recording/entry.hpp"
#include "server/transport/http/peer.hpp"

namespace sandcell::server {

// The recordings in one directory, as the page asks for them. Any of them may grow or go at any
// time.
class Journals {
 public:
  explicit Journals(std::filesystem::path directory) : directory_(std::move(directory)) {}

  // The latest ones, as JSON.
  std::string list();

  // Streams a `header` event, then an `entry` for each but the first `skip`, and a `state` each
  // time that it has caught up. Ends when the client or the file goes. Throws net::BadMessage
  // before it has responded.
  os::Task<> follow(Peer& peer, std::string id, std::uint64_t skip) const;

 private:
  std::filesystem::path directory_;
  std::map<std::string, recording::Header> headers_;  // Of the last list, by id.
};

}  // namespace sandcell::server
