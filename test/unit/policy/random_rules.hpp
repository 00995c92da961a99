#pragma once

#include <filesystem>
#include <random>
#include <vector>

#include "policy/file_rules.hpp"

namespace sandcell::test {

// Every path up to three deep, parents first. The names are prefixes of each other, and one of
// them sorts between "a" and "a/".
inline std::vector<std::filesystem::path> small_tree(const std::filesystem::path& root) {
  std::vector<std::filesystem::path> paths{root};
  for (std::size_t parent = 0; parent < 13; ++parent) {
    for (const char* name : {"a", "a b", "ab"}) paths.push_back(paths[parent] / name);
  }
  return paths;
}

inline std::vector<policy::FileRule> random_rules(std::mt19937& random,
                                                  const std::vector<std::filesystem::path>& paths) {
  std::vector<policy::FileRule> rules(random() % 12);
  for (policy::FileRule& rule : rules) {
    rule.path = paths[random() % (random() % paths.size() + 1)];  // Favours shallow paths.
    rule.access = static_cast<policy::Access>(random() % 3);
  }
  return rules;
}

inline policy::FileRules on_host_baseline(const std::vector<policy::FileRule>& list) {
  policy::FileRules rules({"/", policy::Access::read, {}, policy::Rank::built_in});
  for (const policy::FileRule& rule : list) rules.add(rule);
  return rules;
}

}  // namespace sandcell::test
