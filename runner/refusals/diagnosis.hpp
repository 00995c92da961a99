#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "policy/explanation.hpp"
#include "runner/sandbox/storage.hpp"

namespace sandcell::runner {

// What a cell ran and printed. None of it is trusted.
struct Evidence {
  std::string_view output;
  std::string_view code;
  // Where relative paths start. Costly, so it is called at most once, and only for such a path.
  std::function<std::filesystem::path()> directory;
};

// The refusal that the evidence hints at, if the policy confirms that it refuses that very thing.
std::optional<policy::Explanation> diagnose(const Evidence& evidence, const policy::Policy& policy,
                                            const StoragePaths& storage);

}  // namespace sandcell::runner
