#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace sandcell::policy {

// Ordered by how much each allows.
enum class Access { none, read, write };

// Where a rule came from, so that a refusal can say what to change.
struct Origin {
  std::string setting;  // Such as "sandbox.filesystem.deny".
  std::string source;   // Such as "config.yaml:4" or "--writable-root". Empty for a default.
};

// Decides between rules for one path before their access does.
enum class Rank {
  built_in,    // Gives way to anything that the user says about the same path.
  configured,  // Said by the user, directly or through a profile.
  mandatory,   // A denial that also beats every rule beneath it.
};

struct FileRule {
  std::filesystem::path path;  // Absolute, without links, dots or a trailing slash.
  Access access = Access::none;
  Origin origin;
  Rank rank = Rank::configured;
};

// Says what may be done to any path. The rule for the nearest ancestor decides.
// Between rules of one rank for one path, deny beats write, which beats read.
class FileRules {
 public:
  // Allows nothing.
  FileRules();
  // Starts from the rule for "/".
  explicit FileRules(FileRule root);

  void add(FileRule rule);

  // The deciding rule for an absolute, resolved path. Valid until the next add().
  const FileRule& decide(const std::filesystem::path& path) const;

  // The rules that decide something, each after those for its ancestors. The first is for "/".
  std::vector<FileRule> list() const;

 private:
  std::map<std::string, FileRule, std::less<>> by_path_;
};

// Allows exactly what both allow.
FileRules intersect(const FileRules& first, const FileRules& second);

}  // namespace sandcell::policy
