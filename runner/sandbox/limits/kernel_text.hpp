#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// The small text files of /proc and of the cgroup file systems.
namespace sandcell::runner {

// Empty if the file cannot be read, as when its process has ended.
std::string kernel_text(const std::filesystem::path& file);

bool tell_kernel(const std::filesystem::path& file, std::string_view text);

// What follows `key` on the line that begins with it, without leading blanks.
std::string_view value_of(std::string_view text, std::string_view key);

// The number that `text` begins with, or 0.
std::uint64_t leading_number(std::string_view text, int base = 10);

// Without empty parts. They point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace sandcell::runner
