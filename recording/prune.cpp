#include "recording/prune.hpp"

#include "recording/store.hpp"
#include "recording/time.hpp"

namespace sandcell::recording {

void prune(const std::filesystem::path& directory, std::chrono::days keep,
           std::uint64_t max_bytes) {
  std::vector<Stored> journals = list(directory);
  std::uint64_t total = 0;
  for (const Stored& stored : journals) total += stored.bytes;

  const Time cutoff = now() - keep;
  for (; !journals.empty(); journals.pop_back()) {
    const Stored& oldest = journals.back();
    if (oldest.changed >= cutoff && total <= max_bytes) return;
    if (is_live(oldest)) continue;
    std::error_code error;
    std::filesystem::remove(oldest.file, error);
    if (!error) total -= oldest.bytes;
  }
}

}  // namespace sandcell::recording
