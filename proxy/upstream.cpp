#include "proxy/upstream.hpp"

#include <algorithm>
#include <stdexcept>

#include "net/base64.hpp"
#include "net/http_message.hpp"
#include "policy/percent_encoding.hpp"
#include "proxy/no_proxy.hpp"

namespace sandcell::proxy {
namespace {

// The first of these variables that has a value, or "".
std::string first_set(const policy::Environment& launch, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (!policy::value_of(launch, name).empty()) return name;
  }
  return "";
}

std::string basic_authorization(std::string user_info) {
  if (user_info.empty()) return "";
  if (user_info.find(':') == std::string::npos) user_info += ':';
  return "Basic " + net::to_base64(policy::percent_decoded(user_info));
}

[[noreturn]] void reject(const std::string& variable, const std::string& problem) {
  throw std::runtime_error("allow_upstream_proxy is set, but " + variable + " " + problem);
}

std::optional<Upstream> read_upstream(const policy::Environment& launch,
                                      const std::string& variable) {
  if (variable.empty()) return std::nullopt;
  std::string text = policy::value_of(launch, variable);
  if (text.find("://") == std::string::npos) text.insert(0, "http://");
  if (net::equal_ignoring_case(text.substr(0, 5), "socks")) {
    reject(variable,
           "names a SOCKS proxy, which cannot be used upstream. Set http_proxy and https_proxy to "
           "an HTTP proxy, or unset " +
               variable);
  }
  // After a bare "/", "?" or "#" in a password, its start would pass for the address, and be shown.
  const auto url = parse_url(text);
  if (!url || url->target != "/" || text.find('#') != std::string::npos) {
    reject(variable,
           "is not a proxy's URL. Write http[s]://[USER:PASSWORD@]HOST[:PORT], with special "
           "characters in the password percent-encoded");
  }
  return Upstream{url->destination, url->tls, basic_authorization(url->user_info)};
}

}  // namespace

Upstreams::Upstreams(const policy::Environment& launch)
    : no_proxy_(
          split_no_proxy(policy::value_of(launch, first_set(launch, {"no_proxy", "NO_PROXY"})))) {
  if (std::ranges::count(no_proxy_, "*") > 0) return;
  for_http_ = read_upstream(
      launch, first_set(launch, {"http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"}));
  for_tunnels_ = read_upstream(
      launch, first_set(launch, {"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"}));
}

const Upstream* Upstreams::choose(const Destination& destination, bool plain_http) const {
  const std::optional<Upstream>& upstream = plain_http ? for_http_ : for_tunnels_;
  const auto exempts = [&](const std::string& entry) { return is_exempt(destination, entry); };
  return upstream && std::ranges::none_of(no_proxy_, exempts) ? &*upstream : nullptr;
}

}  // namespace sandcell::proxy
