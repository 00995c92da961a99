#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "server/cli/clients/syntax.hpp"

namespace sandcell::server::clients {

struct Location {
  std::filesystem::path path;
  std::optional<std::filesystem::path> project;  // If set, no link may lead out of it.
};

// One of a client's settings files, edited in memory until save(). Each edit is parsed again, and
// is refused if anything else changed. Failures throw std::runtime_error, which names the file.
class ClientFile {
 public:
  // An absent file is an empty one.
  explicit ClientFile(Location location);

  const std::filesystem::path& path() const { return location_.path; }
  const std::vector<std::string>& changes() const { return changes_; }

  // Null if there is no such key.
  Json get(const KeyPath& key) const;

  // These do nothing where the file already is as asked.
  void set(const KeyPath& key, const Json& value);
  void set_at_least(const KeyPath& key, int least);
  void erase(const KeyPath& key);
  void add_to_list(const KeyPath& key, const std::vector<std::string>& elements);
  void remove_from_list(const KeyPath& key, const std::string& element);

  void save() const;

 private:
  [[noreturn]] void fail(const std::string& reason) const;
  void load();
  void adopt(std::string text, Json expected, const KeyPath& key);

  Location location_;
  const Syntax* syntax_;
  std::string text_;
  Json tree_;
  std::vector<std::string> changes_;
};

}  // namespace sandcell::server::clients
