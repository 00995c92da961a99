#include <dirent.h>
#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <set>
#include <string_view>

#include "runner/guest/files/beneath.hpp"
#include "runner/guest/files/files.hpp"

namespace sandcell::guest {
namespace {

// The first lines in order that fit a limit, however many are added.
class FirstLines {
 public:
  explicit FirstLines(std::size_t limit) : limit_(limit) {}

  void add(std::string line) {
    ++count_;
    if (!first_dropped_.empty() && line > first_dropped_) return;
    bytes_ += line.size();
    lines_.insert(std::move(line));
    while (bytes_ > limit_) {
      first_dropped_ = std::move(lines_.extract(std::prev(lines_.end())).value());
      bytes_ -= first_dropped_.size();
    }
  }

  Page page() const {
    Page page;
    for (const std::string& line : lines_) page.text += line;
    if (!page.text.empty()) page.text.pop_back();
    if (count_ == 0) page.remark = "the directory is empty";
    if (count_ > lines_.size()) {
      page.remark = "output cut: these are the first " + std::to_string(lines_.size()) + " of " +
                    std::to_string(count_) + " entries. Use shell to search the rest";
    }
    return page;
  }

 private:
  std::size_t limit_;
  std::multiset<std::string> lines_;
  std::string first_dropped_;
  std::size_t bytes_ = 0;
  std::size_t count_ = 0;
};

bool is_directory(DIR* directory, const dirent& entry) {
  if (entry.d_type != DT_UNKNOWN) return entry.d_type == DT_DIR;
  struct stat status{};
  return ::fstatat(::dirfd(directory), entry.d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
         S_ISDIR(status.st_mode);
}

// While any sandbox may write the workspace, empty directories stand in for absent metadata.
bool is_placeholder(const std::filesystem::path& path) {
  constexpr auto names =
      std::to_array<std::string_view>({".git", ".agents", ".codex", ".aws", ".claude"});
  std::error_code unreadable;
  return std::ranges::find(names, path.lexically_normal().native()) != names.end() &&
         std::filesystem::is_empty(path, unreadable);
}

std::string on_one_line(std::string_view name) {
  std::string line;
  for (const char byte : name) line += byte == '\n' ? "\\n" : std::string(1, byte);
  return line;
}

}  // namespace

Page list_directory(const std::string& path, std::size_t limit) {
  const std::filesystem::path relative = in_workspace(path);
  os::Fd opened = open_beneath(relative, O_RDONLY | O_DIRECTORY);
  const std::unique_ptr<DIR, int (*)(DIR*)> directory(::fdopendir(opened.get()), ::closedir);
  if (!directory) fail();
  opened.release();

  FirstLines lines(limit);
  for (;;) {
    errno = 0;
    const dirent* const entry = ::readdir(directory.get());
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    const bool nested = is_directory(directory.get(), *entry);
    if (name == "." || name == ".." || (nested && is_placeholder(relative / name))) continue;
    lines.add(on_one_line(name).append(nested ? "/\n" : "\n"));
  }
  if (errno != 0) fail();
  return lines.page();
}

}  // namespace sandcell::guest
