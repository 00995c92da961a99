#pragma once

#include <string_view>
#include <vector>

namespace sandcell::runner {

struct EmbeddedFile {
  std::string_view name;  // Relative to runner/, such as "python/worker.py".
  std::string_view text;
};

// The workers' sources, as they were at build time.
std::vector<EmbeddedFile> embedded_files();

// Changes whenever one of those files does.
std::string_view embedded_digest();

}  // namespace sandcell::runner
