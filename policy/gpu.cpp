#include "policy/gpu.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;

// Asks the kernel, since a user namespace can give root any number.
bool is_root() { return ::eaccess("/proc/sys/kernel/core_pattern", W_OK) == 0 || errno != EACCES; }

}  // namespace

// dri/card* is left out, since it controls the screen. kfd is AMD's, and dxg is WSL's.
bool is_gpu_name(const std::string& name) {
  return name.starts_with("nvidia") || name.starts_with("dri/renderD") || name == "kfd" ||
         name == "dxg";
}

std::vector<fs::path> gpu_nodes(const fs::path& dev) {
  std::vector<fs::path> nodes;
  for (const fs::path& directory :
       {dev, dev / "dri", dev / "nvidia-caps", dev / "nvidia-caps-imex-channels"}) {
    std::error_code absent;
    if (!fs::is_directory(fs::symlink_status(directory, absent))) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory, absent)) {
      const fs::path& path = entry.path();
      if (is_gpu_name(path.lexically_relative(dev)) &&
          fs::is_character_file(fs::symlink_status(path, absent))) {
        nodes.push_back(path);
      }
    }
  }
  std::ranges::sort(nodes);
  return nodes;
}

std::vector<fs::path> gpu_paths() {
  return {"/sys/bus",    "/sys/class", "/sys/dev",  "/sys/devices",
          "/sys/module", "/opt/cuda",  "/opt/rocm", "/opt/amdgpu"};
}

bool selects_gpus(const std::string& variable) {
  return variable == "CUDA_VISIBLE_DEVICES" || variable == "CUDA_DEVICE_ORDER" ||
         variable == "ROCR_VISIBLE_DEVICES" || variable == "HIP_VISIBLE_DEVICES" ||
         variable == "GPU_DEVICE_ORDINAL" || variable == "ZE_AFFINITY_MASK";
}

bool needs_writable_proc(const Policy& policy) {
  const auto is_nvidias = [](const fs::path& node) { return node == "/dev/nvidiactl"; };
  return std::ranges::any_of(policy.devices, is_nvidias) && !is_root();
}

}  // namespace sandcell::policy
