#pragma once

#include <filesystem>
#include <functional>

namespace sandcell::runner {

enum class FileKind {
  directory,
  file,  // Or a socket, FIFO or device.
  link,
  absent,
  out_of_reach,  // This user can neither find nor create it, whatever the sandbox allows.
};

// All that planning knows of the file system. Asked only about paths whose parent is a directory.
using FileView = std::function<FileKind(const std::filesystem::path&)>;

// The view of the real file system. Throws if a mode that the user can change hides the answer.
FileKind look_on_host(const std::filesystem::path& path);

// Whether this user has the access() permission, or owns the directory and so can take it.
bool user_can_get(const std::filesystem::path& directory, int permission);

}  // namespace sandcell::runner
