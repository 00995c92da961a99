#include "policy/config/keys.hpp"
#include "policy/config/values.hpp"

namespace sandcell::policy {
namespace {

using namespace types;

Type profile() {
  const Type options = record({{"fallback", word({"read_only", "workspace"}), "read_only",
                                "The profile for a client that sends no usable permissions."}});
  return either({word({"read_only", "workspace", "inherit_codex"}),
                 record({{"inherit_codex", options, Key::required,
                          "Takes the permissions that Codex sends with its first call."}})});
}

Type filesystem() {
  return record({
      {"read_only", list(path()), "[]", "May be read but not changed."},
      {"read_write", list(path()), "[]", "May be read and changed. `--writable-root` adds to it."},
      {"deny", list(path()), "[]", "May be neither read nor changed."},
      {"baseline", word({"host", "minimal"}), "host",
       "What is readable without a rule. `minimal` is system directories, the interpreters and the "
       "working directory, with a private `HOME` and a clean environment."},
  });
}

Type limits() {
  return record({
      {"memory", or_null(text("a size", check_size)), "null", "Such as `512MiB` or `2G`."},
      {"processes", or_null(integer(1, 1 << 22)), "1024", "Processes alive at one time."},
      {"cell_seconds", or_null(number(0.001, 100000000)), "null",
       "How long a cell, or a `sandbox` command, may run."},
  });
}

}  // namespace

Type sandbox_type() {
  return record({
      {"profile", profile(), "read_only",
       "The base that the other settings adjust. `workspace` lets code change the launch "
       "directory."},
      {"tempdir", word({"managed", "read_write", "read_only"}), "managed",
       "`managed` is a private `TMPDIR` that goes with the session. `read_write` opens the host's "
       "temporary directories. `read_only` grants none."},
      {"temporary_working_directory", boolean(), "false",
       "Start code in a temporary directory, as a TOML file does."},
      {"filesystem", filesystem(), "{}",
       "The rule for the nearest ancestor decides. At one path, `deny` beats `read_write`, which "
       "beats `read_only`."},
      {"network", network_type(), "restricted",
       "`restricted` is no network, `enabled` is the host's, and a mapping is a filtering proxy."},
      {"publish_ports", list(integer(1, 65535)), "[]",
       "Ports of the sandbox that appear on the host's loopback."},
      {"devices", list(text("a device", check_device)), "[]",
       "Devices of the host that code may use: `gpu`, or the path of a character device."},
      {"hide_secrets", boolean(), "false",
       "Hide well-known credential files, and variables named like keys, tokens or passwords."},
      {"limits", limits(), "{}", "Each covers all of a session's processes. `null` is no limit."},
      {"if_unavailable", word({"fail", "warn"}), "fail",
       "What to do when no sandbox can start. `warn` runs code without one, and says so."},
  });
}

}  // namespace sandcell::policy
