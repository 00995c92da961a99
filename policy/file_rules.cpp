#include "policy/file_rules.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace sandcell::policy {
namespace {

std::pair<Rank, int> precedence(const FileRule& rule) {
  if (rule.access == Access::none) return {rule.rank, 2};
  return {rule.rank, rule.access == Access::write ? 1 : 0};
}

}  // namespace

FileRules::FileRules() {
  add({"/", Access::none, {"sandbox.filesystem.baseline", ""}, Rank::built_in});
}

FileRules::FileRules(FileRule root) { by_path_.emplace("/", std::move(root)); }

void FileRules::add(FileRule rule) {
  const auto [entry, added] = by_path_.try_emplace(rule.path.native(), rule);
  if (!added && precedence(rule) > precedence(entry->second)) entry->second = std::move(rule);
}

const FileRule& FileRules::decide(const std::filesystem::path& path) const {
  const std::string_view text = path.native();
  const FileRule* nearest = &by_path_.begin()->second;
  for (std::size_t end = 0; end < text.size() && nearest->rank != Rank::mandatory;) {
    end = std::min(text.find('/', end + 1), text.size());
    const auto found = by_path_.find(text.substr(0, end));
    if (found != by_path_.end()) nearest = &found->second;
  }
  return *nearest;
}

std::vector<FileRule> FileRules::list() const {
  std::vector<FileRule> rules;
  for (const auto& [path, rule] : by_path_) {
    if (&decide(rule.path) == &rule) rules.push_back(rule);
  }
  return rules;
}

FileRules intersect(const FileRules& first, const FileRules& second) {
  const auto stricter_at = [&](const std::filesystem::path& path) {
    const FileRule& one = first.decide(path);
    const FileRule& other = second.decide(path);
    FileRule rule = other.access < one.access ? other : one;
    rule.path = path;
    return rule;
  };
  FileRules both(stricter_at("/"));
  for (const FileRules* side : {&first, &second}) {
    for (const FileRule& rule : side->list()) both.add(stricter_at(rule.path));
  }
  return both;
}

}  // namespace sandcell::policy
