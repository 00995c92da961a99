#include "policy/baseline.hpp"

namespace sandcell::policy {

std::vector<std::filesystem::path> system_paths() {
  return {"/usr",
          "/bin",
          "/sbin",
          "/lib",
          "/lib32",
          "/lib64",
          "/nix/store",
          "/etc",
          "/etc/resolv.conf",         // Often a link that leaves /etc.
          "/sys/devices/system/cpu",  // Numerical libraries size their thread pools by it.
          "/var/cache/fontconfig"};
}

std::vector<std::filesystem::path> system_secrets() {
  return {"/etc/shadow",   "/etc/shadow-", "/etc/gshadow",
          "/etc/gshadow-", "/etc/ssh",     "/etc/ssl/private"};
}

}  // namespace sandcell::policy
