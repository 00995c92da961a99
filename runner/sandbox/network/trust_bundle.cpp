#include "runner/sandbox/network/trust_bundle.hpp"

#include <array>
#include <set>
#include <string_view>

#include "net/system_bundles.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"
#include "runner/sandbox/network/proxy_environment.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_bytes = std::size_t{4} << 20;

constexpr std::array variables{"SSL_CERT_FILE",     "REQUESTS_CA_BUNDLE",
                               "CURL_CA_BUNDLE",    "GIT_SSL_CAINFO",
                               "PIP_CERT",          "NODE_EXTRA_CA_CERTS",
                               "AWS_CA_BUNDLE",     "CONDA_SSL_VERIFY",
                               "CARGO_HTTP_CAINFO", "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH"};

// Takes nothing else from the file, which may hold a private key too.
void collect_certificates(const fs::path& file, std::set<std::string>& certificates) {
  constexpr std::string_view first = "-----BEGIN CERTIFICATE-----";
  constexpr std::string_view last = "-----END CERTIFICATE-----";
  const std::string text = os::read_file(file, most_bytes).value_or("");
  for (auto start = text.find(first); start != std::string::npos;
       start = text.find(first, start + 1)) {
    const auto end = text.find('-', start + first.size());
    if (end != std::string::npos && text.compare(end, last.size(), last) == 0) {
      certificates.insert(text.substr(start, end + last.size() - start));
    }
  }
}

std::set<fs::path> root_files(const policy::Environment& environment) {
  std::set<fs::path> files;
  for (const char* name : variables) files.insert(policy::value_of(environment, name));
  // That variable stands in for the system's roots. The others speak for one program each.
  if (policy::value_of(environment, "SSL_CERT_FILE").empty()) {
    files.insert(net::system_bundles.begin(), net::system_bundles.end());
  }
  return files;
}

}  // namespace

bool needs_trust_bundle(const policy::Policy& policy) {
  return has_proxy(policy) &&
         !(policy.proxy.http_rules.empty() && policy.proxy.credentials.empty());
}

fs::path bundle_in(const StoragePaths& storage) { return storage.results / "certificates.pem"; }

std::set<fs::path> bundles_to_cover(const policy::Policy& policy) {
  std::set<fs::path> files;
  if (!needs_trust_bundle(policy)) return files;
  for (const char* name : net::system_bundles) {
    if (const auto found = policy::resolve(name); found.exists) files.insert(found.path);
  }
  return files;
}

void write_trust_bundle(const policy::Policy& policy, const Storage& storage,
                        const std::string& authority) {
  std::set<std::string> roots;
  for (const fs::path& file : root_files(policy.environment)) collect_certificates(file, roots);
  std::string bundle = authority;
  for (const std::string& root : roots) bundle.append(root).append("\n");
  os::replace_file(bundle_in(storage.paths()), bundle, 0644);
}

void announce_trust_bundle(const StoragePaths& storage, policy::Environment& environment) {
  for (const char* name : variables) environment[name] = bundle_in(storage);
}

}  // namespace sandcell::runner
