#pragma once

#include <sys/stat.h>

#include <string>
#include <vector>

// What a paused copy does with the descriptors that R and its packages have open. It keeps nothing
// that the live worker could notice, but each number stays taken, lest old code use a new file.
namespace sandcell::guest::r {

struct Descriptor {
  enum class Kind { input, output, file, locked_file, stream };

  int number;
  Kind kind;
  int flags;  // As for open().
  off_t offset;
  struct stat status;
  std::string path;
  bool revived = false;
};

// In the live worker. Leaves out 0 to 2, `own`, and those that a copy may simply keep.
std::vector<Descriptor> survey_descriptors(const std::vector<int>& own);

// In the copy. From now on, using one fails with EBADF.
void release(const Descriptor& descriptor);

// At waking, once 0 to 2 are in place. A file comes back only if it is just as it was.
void revive(Descriptor& descriptor);

// Gives a dead descriptor a new, empty file at its old path.
void recreate(Descriptor& descriptor);

// Its first kilobyte, or nothing if it cannot be read.
std::string read_proc_file(const std::string& path);

}  // namespace sandcell::guest::r
