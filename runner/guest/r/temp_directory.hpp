#pragma once

#include <string>

// R's tempdir(), which a worker shares with its copies. The last of them to exit removes it.
namespace sandcell::guest::r {

// Takes the directory out of R's hands, and returns the descriptor that marks it as in use.
int share_temp_directory();

// Makes `path` the tempdir(), in place of the one that R has just made.
void inherit_temp_directory(const std::string& path);

// For a process that is about to exit.
void release_temp_directory();

}  // namespace sandcell::guest::r
