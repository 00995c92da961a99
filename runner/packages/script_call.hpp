#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "policy/requirements.hpp"
#include "policy/resolver_policy.hpp"

namespace sandcell::runner {

struct SessionSetup;

// How to ask one language's resolver script.
struct ScriptCall {
  std::string subject;                   // "Python packages"
  std::vector<std::string> interpreter;  // A trusted program, and its flags.
  std::string script;                    // In packages/scripts.
  std::vector<std::string> options;
  std::vector<std::string> requirements;
  std::vector<std::filesystem::path> keep;  // The prepared directories now in use.

  // The answer also depends on these two.
  std::vector<std::string> sources;              // Where packages come from.
  std::vector<std::filesystem::path> installed;  // Where the user's own are.
  // What the script may read as data, even where evaluated code can write it.
  std::vector<std::filesystem::path> data;
};

// The user's own packages that workers cannot read, and that therefore satisfy nothing.
std::vector<std::filesystem::path> out_of_workers_sight(const ScriptCall& call,
                                                        const SessionSetup& setup);

// Each throws std::runtime_error if there is no interpreter that the resolver can trust.
ScriptCall python_call(const policy::Requirements& wanted, const SessionSetup& setup,
                       const policy::ResolverPlan& plan);
ScriptCall r_call(const policy::Requirements& wanted, const SessionSetup& setup,
                  const policy::ResolverPlan& plan);

}  // namespace sandcell::runner
