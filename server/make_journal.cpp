#include "server/make_journal.hpp"

#include "os/loop/log.hpp"
#include "policy/summary.hpp"
#include "recording/journal.hpp"
#include "recording/prune.hpp"
#include "recording/store.hpp"
#include "recording/time.hpp"
#include "runner/sandbox/janitor.hpp"

namespace sandcell::server {

std::unique_ptr<recording::Sink> make_journal(const Launch& launch, const policy::Policy& policy,
                                              const std::string& session,
                                              const policy::Placement& placement) {
  const policy::RecordingSettings& settings = launch.settings.recording;
  if (!settings.enabled) return nullptr;
  const auto directory = recording::directory_in(launch.context.state_directory());
  recording::Header header{.time = recording::now(),
                           .directory = launch.context.directory,
                           .session = session,
                           .token = launch.token,
                           .policy = policy::summarize(policy)};
  if (!placement.launcher.empty()) header.placement = placement.name;
  const auto prune = [directory, settings] {
    recording::prune(directory, settings.keep, settings.max_bytes);
  };
  recording::Journal::Events events{os::log_warning,
                                    [prune] { runner::clean_in_background(prune); }};
  return std::make_unique<recording::Journal>(directory, std::move(header), settings.max_bytes,
                                              std::move(events));
}

}  // namespace sandcell::server
