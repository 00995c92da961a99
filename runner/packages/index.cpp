#include "runner/packages/index.hpp"

#include <openssl/evp.h>
#include <sys/stat.h>

#include <array>
#include <sstream>
#include <stdexcept>

#include "os/atomic_file.hpp"
#include "os/loop/log.hpp"
#include "runner/sandbox/embedded_files.hpp"

namespace sandcell::runner {
namespace {

constexpr const char* format = "v1-";

std::string digest(const std::string& text) {
  std::array<unsigned char, 32> bytes{};
  if (EVP_Digest(text.data(), text.size(), bytes.data(), nullptr, EVP_sha256(), nullptr) != 1) {
    throw std::runtime_error("OpenSSL cannot compute SHA-256");
  }
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  for (const unsigned char byte : bytes) hex.append({digits[byte / 16], digits[byte % 16]});
  return hex;
}

}  // namespace

IndexEntry::IndexEntry(const PackageCache& cache, const std::string& question)
    : packages_(cache.packages()),
      file_(cache.index() / (format + digest(std::string(embedded_digest()) + "\n" + question))) {}

std::optional<Prepared> IndexEntry::recall() const {
  try {
    return read_prepared(file_, packages_);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

void IndexEntry::remember(const Prepared& answer) const {
  try {
    os::replace_file(file_, as_lines(answer), 0600);
  } catch (const std::exception& error) {
    os::log_warning(error.what());
  }
}

std::string stamp_of(const std::filesystem::path& path) {
  struct stat status{};
  std::ostringstream stamp;
  stamp << path;
  if (::stat(path.c_str(), &status) == 0) {
    stamp << ' ' << status.st_ino << ' ' << status.st_size << ' ' << status.st_mtim.tv_sec << '.'
          << status.st_mtim.tv_nsec;
  }
  stamp << '\n';
  return stamp.str();
}

}  // namespace sandcell::runner
