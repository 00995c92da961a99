#include "proxy/request_check.hpp"

#include "net/http_parser.hpp"
#include "policy/network/proxy_rules.hpp"

namespace sandcell::proxy {
namespace {

Url find_url(const net::Head& request, const std::optional<Inspected>& tunnel) {
  if (tunnel) {
    if (!request.target.starts_with('/') || request.target.find('#') != std::string::npos) {
      throw net::BadMessage("a request in a tunnel must name a path");
    }
    return {tunnel->tls, "", tunnel->destination, request.target};
  }
  auto url = parse_url(request.target);
  if (!url || url->tls || !url->user_info.empty()) {
    throw net::BadMessage("this is a proxy: ask for a whole http:// URL, or use CONNECT");
  }
  return std::move(*url);
}

// Otherwise a server that holds many sites would serve one that was not checked.
void require_matching_host(net::Head& request, const Url& url) {
  const std::uint16_t default_port = url.tls ? 443 : 80;
  const bool named = request.headers.count("Host") > 0;
  if (named ? parse_authority(request.headers.get("Host"), default_port) != url.destination
            : request.is_http_1_1) {
    throw net::BadMessage("the Host header does not match " + url.destination.authority());
  }
}

std::string host_header(const Url& url) {
  const std::string authority = url.destination.authority();
  const bool is_default = url.destination.port == (url.tls ? 443 : 80);
  return is_default ? authority.substr(0, authority.rfind(':')) : authority;
}

// CGI and its heirs read "_" in a name as "-".
void erase_every_spelling(net::Headers& headers, std::string name, std::size_t from = 0) {
  const std::size_t joint = name.find_first_of("-_", from);
  if (joint == std::string::npos) return headers.erase(name);
  for (const char letter : {'-', '_'}) {
    name[joint] = letter;
    erase_every_spelling(headers, name, joint + 1);
  }
}

void add_credentials(Gate& gate, net::Head& request, const Url& url) {
  // The answer to TRACE is the request itself.
  if (net::equal_ignoring_case(request.method, "TRACE")) return;
  // An upstream proxy could read it, and has a loopback of its own.
  if (!url.tls && gate.upstreams.choose(url.destination, true) != nullptr) return;
  for (const auto& [setting, value] : gate.credentials) {
    if (policy::carries(setting, url.destination.host, url.destination.port, url.tls)) {
      erase_every_spelling(request.headers, setting.header);
      request.headers.add(setting.header, value);
    }
  }
}

}  // namespace

Url admit_request(Gate& gate, net::Head& request, const std::optional<Inspected>& tunnel) {
  Url url = find_url(request, tunnel);
  const policy::Policy& rules = *gate.policy;
  const policy::Host& host = url.destination.host;
  gate.check(policy::explain_connection(rules, host));
  require_matching_host(request, url);
  gate.check(policy::explain_request(rules, host, request.method, url.target));

  // Any other upgrade, as to HTTP/2, would carry requests that are not checked.
  const bool limited = rules.proxy.mode == policy::ProxyMode::limited;
  request.upgrade = request.upgrade && !limited && !request.has_body &&
                    net::equal_ignoring_case(request.headers.get("Upgrade"), "websocket");
  rewrite_hop_headers(request, request.chunked);
  if (request.upgrade) request.headers.set("Upgrade", "websocket");
  request.headers.set("Host", host_header(url));

  const bool inspected = policy::is_inspected(rules, host);
  if (inspected || limited) {
    // Some frameworks take the method or the path from these instead.
    for (const char* name : {"X-HTTP-Method-Override", "X-HTTP-Method", "X-Method-Override",
                             "X-Original-URL", "X-Rewrite-URL", "X-Forwarded-Host"}) {
      erase_every_spelling(request.headers, name);
    }
  }
  if (policy::has_http_rules(rules, host)) {
    url.target = policy::normalise_target(url.target).value_or(url.target);
  }
  add_credentials(gate, request, url);
  return url;
}

void rewrite_hop_headers(net::Head& head, bool chunked) {
  net::Headers& headers = head.headers;
  const std::string upgrade(headers.get("Upgrade"));
  for (const std::string& name : headers.items("Connection")) headers.erase(name);
  for (const char* name : {"Connection", "Proxy-Connection", "Keep-Alive", "Proxy-Authorization",
                           "Proxy-Authenticate", "TE", "Trailer", "Transfer-Encoding", "Upgrade"}) {
    headers.erase(name);
  }
  if (head.content_length) headers.set("Content-Length", std::to_string(*head.content_length));
  if (chunked) headers.add("Transfer-Encoding", "chunked");
  if (head.upgrade) {
    headers.add("Connection", "Upgrade");
    headers.add("Upgrade", upgrade);
  }
}

}  // namespace sandcell::proxy
