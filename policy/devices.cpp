#include "policy/devices.hpp"

#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "policy/gpu.hpp"

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;

// /dev/mem, /dev/kmem and /dev/port, under any name.
bool is_raw_memory(dev_t device) {
  return device == makedev(1, 1) || device == makedev(1, 2) || device == makedev(1, 4);
}

std::optional<std::string> why_not_passable(const fs::path& path) {
  if (is_within(path, "/dev/pts") || path == "/dev/ptmx")
    return "is one of the host's terminals, and the sandbox has its own";
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  if (S_ISBLK(status.st_mode))
    return "is a block device, and a raw disk would get round every file rule";
  if (!S_ISCHR(status.st_mode))
    return "is not a device node. Files and directories go in sandbox.filesystem";
  if (is_raw_memory(status.st_rdev))
    return "is the machine's raw memory, which would get round the whole sandbox";
  return std::nullopt;
}

void add_gpus(const PathSetting& setting, std::vector<NamedPath>& devices,
              std::vector<std::string>& warnings) {
  const std::vector<fs::path> nodes = gpu_nodes("/dev");
  for (const fs::path& node : nodes) devices.push_back({{node, setting.origin}, resolve(node)});
  if (nodes.empty()) warnings.push_back(skipped(setting, "this machine has no GPU"));
  // CUDA makes it on first use, with a setuid helper that cannot work in the sandbox.
  const auto has = [&](const char* node) { return std::ranges::count(nodes, fs::path(node)) > 0; };
  if (has("/dev/nvidiactl") && !has("/dev/nvidia-uvm")) {
    warnings.push_back(skipped({"/dev/nvidia-uvm", setting.origin},
                               "it does not exist. For CUDA, run `nvidia-modprobe -u -c 0` first"));
  }
}

}  // namespace

std::vector<NamedPath> requested_devices(const SandboxSettings& settings,
                                         const LaunchContext& context,
                                         std::vector<std::string>& warnings) {
  std::vector<NamedPath> devices;
  for (const PathSetting& setting : settings.devices) {
    if (setting.path == "gpu") {
      add_gpus(setting, devices, warnings);
      continue;
    }
    devices.push_back(locate(setting, context));
    if (const auto reason = why_not_passable(devices.back().resolved.path)) {
      throw std::runtime_error(describe(setting) + " " + *reason + ". Remove it from " +
                               setting.origin.setting + ".");
    }
  }
  return devices;
}

}  // namespace sandcell::policy
