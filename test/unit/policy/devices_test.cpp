#include "catch.hpp"
#include "policy/gpu.hpp"
#include "policy/make_policy.hpp"
#include "policy/scratch.hpp"

using namespace sandcell::policy;
using sandcell::test::Scratch;
namespace fs = std::filesystem;

TEST_CASE("gpu names the nodes for computing, and not those of the screen") {
  for (const char* name : {"nvidia0", "nvidiactl", "nvidia-uvm-tools", "nvidia-caps/nvidia-cap1",
                           "kfd", "dri/renderD128", "dxg"}) {
    CHECK(is_gpu_name(name));
  }
  for (const char* name : {"dri/card0", "fb0", "kvm", "nvme0", "../home/nvidia0"}) {
    CHECK_FALSE(is_gpu_name(name));
  }
}

TEST_CASE_METHOD(Scratch, "gpu takes no file and no link for a device") {
  file("nvidia0");
  fs::create_symlink("/dev/zero", project / "kfd");
  CHECK(gpu_nodes(project).empty());
}

TEST_CASE_METHOD(Scratch, "a link in the project passes no device, and one outside it does") {
  fs::create_symlink("/dev/zero", project / "device");
  fs::create_symlink("/dev/zero", outside / "device");
  SandboxSettings settings;
  settings.devices = {{project / "device"}};
  CHECK(make_policy(settings, context).policy.devices.empty());
  settings.devices = {{outside / "device"}, {"/dev/zero"}};
  CHECK(make_policy(settings, context).policy.devices == std::vector<fs::path>{"/dev/zero"});
}
