#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <iostream>

#include "os/atomic_file.hpp"
#include "os/fd.hpp"
#include "policy/config/trust/consent.hpp"
#include "policy/printable.hpp"
#include "server/cli/commands.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;
using policy::Need;
using policy::printable;
using policy::TrustRequest;
using policy::TrustStore;

// The requests come sorted by their need.
void show(const std::vector<TrustRequest>& requests, const TrustStore& store,
          const fs::path& project) {
  std::string_view heading;
  for (const TrustRequest& request : requests) {
    const std::string_view wanted =
        request.need == Need::over_stricter_layers
            ? "Even where your client or your own settings are stricter:"
            : "Beyond the project:";
    if (std::exchange(heading, wanted) != wanted) std::cout << "\n" << heading << "\n";
    const bool is_new = store.knows(project) && !store.covers(project, request);
    std::cout << "  " << printable(request.setting) << ": " << printable(request.value)
              << "\n      " << (is_new ? "NEW: " : "") << request.effect << " (line "
              << printable(request.source.substr(request.source.rfind(':') + 1)) << ")\n";
  }
  std::cout << "\n";
}

bool user_agrees() {
  std::cout << "Allow this? [y/N] " << std::flush;
  std::string answer;
  std::getline(std::cin, answer);
  if (answer.ends_with('\r')) answer.pop_back();
  return answer == "y" || answer == "Y" || answer == "yes";
}

// The lock is on the directory, since the file is replaced. Readers need none.
os::Fd lock_private_directory(const fs::path& directory) {
  fs::create_directories(directory.parent_path());
  const std::string name = directory.string();
  if (::mkdir(directory.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    os::throw_errno("cannot create " + name);
  }
  os::Fd lock = os::checked(::open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                            "cannot open " + name);
  if (::flock(lock.get(), LOCK_EX) != 0) os::throw_errno("cannot lock " + name);
  return lock;
}

void record(const std::vector<TrustRequest>& requests, const policy::LaunchContext& context) {
  const fs::path file = policy::trust_file(context);
  const os::Fd lock = lock_private_directory(file.parent_path());
  TrustStore store = TrustStore::read(file);
  store.record(context.directory, requests);
  os::replace_file(file, store.to_json(), S_IRUSR | S_IWUSR);
}

}  // namespace

int run(const TrustConfig& command, const policy::ConfigSources& sources) {
  const auto context = policy::LaunchContext::capture();
  const auto configuration = policy::load_configuration(sources, context);
  const std::string file = printable(policy::project_config_file(context.directory).native());
  if (!configuration.project) {
    std::cout << "Nothing to trust: no project file was read from " << file << "\n";
    return 0;
  }
  const TrustStore store = TrustStore::read(policy::trust_file(context));
  // What is recorded is this very list, so an edit made during the question gains nothing.
  const auto requests = policy::all_requests(configuration, context);
  if (requests.empty()) {
    if (store.knows(context.directory)) record({}, context);
    std::cout << "Nothing to trust: " << file << " asks for nothing beyond the project.\n";
    return 0;
  }
  std::cout << file << " asks for the following.\n";
  show(requests, store, context.directory);
  if (!command.yes && !user_agrees()) {
    std::cout << "Nothing was recorded.\n";
    return 1;
  }
  record(requests, context);
  std::cout << "Recorded in " << printable(policy::trust_file(context).native())
            << ". Restart sandcell in your client to apply it.\n";
  return 0;
}

}  // namespace sandcell::server
