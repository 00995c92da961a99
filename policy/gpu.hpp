#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "policy/policy.hpp"

// What CUDA, ROCm and their like need of the host.
namespace sandcell::policy {

// Judges a path below /dev by its name, such as "dri/renderD128".
bool is_gpu_name(const std::string& name);

// What `gpu` stands for beneath `dev`, sorted. Only character devices, and no link is followed.
std::vector<std::filesystem::path> gpu_nodes(const std::filesystem::path& dev);

// What the drivers' libraries read, beyond the minimal baseline. Some may be absent.
std::vector<std::filesystem::path> gpu_paths();

// Whether the variable says which GPUs to use. A scheduler sets these for each job.
bool selects_gpus(const std::string& variable);

// From driver 570, CUDA fails to start unless it can name its threads through /proc. Never for
// root, which could change the kernel through /proc without any capability.
bool needs_writable_proc(const Policy& policy);

}  // namespace sandcell::policy
