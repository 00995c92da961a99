#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "runner/packages/package_cache.hpp"
#include "runner/packages/prepared.hpp"

namespace sandcell::runner {

// Remembers one answer of the resolver, so that the same question needs no sandbox or network.
class IndexEntry {
 public:
  // `question` is all that the answer depends on. Only its digest is stored: an index's address
  // may hold a password.
  IndexEntry(const PackageCache& cache, const std::string& question);

  // Nothing if there is no answer, or if part of it has been removed from the cache.
  std::optional<Prepared> recall() const;

  // A failure only costs time later, so it is logged and no more.
  void remember(const Prepared& answer) const;

 private:
  std::filesystem::path packages_;
  std::filesystem::path file_;
};

// One line that changes when the file is replaced, or a name in the directory comes or goes.
std::string stamp_of(const std::filesystem::path& path);

}  // namespace sandcell::runner
