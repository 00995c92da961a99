#pragma once

#include "server/cli/command_line.hpp"

// Each command lives in a file of its own and returns its exit status. An exception that escapes is
// printed, and exits with 2.
namespace sandcell::server {

inline int run(const Finished& finished, const policy::ConfigSources&) { return finished.status; }
int run(const Serve& command, const policy::ConfigSources& sources);
int run(const RunInSandbox& command, const policy::ConfigSources& sources);
int run(const ResolveConfig& command, const policy::ConfigSources& sources);
int run(const DescribeConfig& command, const policy::ConfigSources& sources);
int run(const InitConfig& command, const policy::ConfigSources& sources);
int run(const TrustConfig& command, const policy::ConfigSources& sources);
int run(const ConfigureClient& command, const policy::ConfigSources& sources);
int run(const Doctor& command, const policy::ConfigSources& sources);
int run(const Explain& command, const policy::ConfigSources& sources);
int run(const ListRecordings& command, const policy::ConfigSources& sources);
int run(const ExportRecording& command, const policy::ConfigSources& sources);
int run(const ViewRecordings& command, const policy::ConfigSources& sources);

}  // namespace sandcell::server
