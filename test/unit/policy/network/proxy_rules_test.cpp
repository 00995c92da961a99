#include "policy/network/proxy_rules.hpp"

#include <stdexcept>

#include "catch.hpp"
#include "policy/summary.hpp"

namespace sandcell::policy {
namespace {

Host host(std::string_view text) {
  const auto parsed = Host::parse(text);
  if (!parsed) throw std::invalid_argument("not a host");
  return *parsed;
}

Policy proxied(const std::vector<const char*>& allow, const std::vector<const char*>& deny = {}) {
  Policy policy{.network = Network::proxied};
  for (const char* text : allow) policy.proxy.allow.push_back({HostPattern(text), {"allow", ""}});
  for (const char* text : deny) policy.proxy.deny.push_back({HostPattern(text), {"deny", ""}});
  return policy;
}

Policy with_rule_for(const char* pattern) {
  Policy policy = proxied({"*"});
  policy.proxy.http_rules.push_back({HostPattern(pattern), {"POST"}, "/v1/*", {"", "f:3"}});
  return policy;
}

bool connects(const Policy& policy, const char* text) {
  return explain_connection(policy, host(text)).allowed;
}

bool resolves(const Policy& policy, const char* address) {
  return explain_address(policy, host("a.example"), host(address)).allowed;
}

TEST_CASE("a local address needs allow_local_binding, or an entry that names it exactly") {
  const char* const address = GENERATE(
      "0.0.0.0", "0.1.2.3", "10.0.0.1", "100.64.0.0", "100.127.255.255", "127.1", "0x7f000001",
      "169.254.169.254", "172.16.0.0", "172.31.255.255", "192.0.0.1", "192.168.1.1", "198.19.0.1",
      "224.0.0.1", "240.0.0.1", "255.255.255.255", "::", "::1", "fc00::1", "fd00::1", "fe80::1",
      "fec0::1", "ff02::1", "2001::1", "2001:db8::1", "::ffff:10.0.0.1", "::10.0.0.1",
      "::ffff:0:10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:a00:1::");
  INFO(address);
  Policy any = proxied({"*"});
  CHECK_FALSE(connects(any, address));
  CHECK_FALSE(resolves(any, address));
  CHECK(connects(proxied({"*", address}), address));
  CHECK_FALSE(resolves(proxied({"a.example", address}), address));
  any.proxy.allow_local_binding = true;
  CHECK(connects(any, address));
  CHECK(resolves(any, address));
}

TEST_CASE("the addresses just outside the local ranges are public") {
  for (const char* address : {"1.0.0.0", "9.255.255.255", "11.0.0.0", "100.63.255.255",
                              "100.128.0.0", "172.15.255.255", "172.32.0.0", "223.255.255.255",
                              "2001:200::1", "2600::1", "64:ff9b::11.0.0.1", "2002:b00:1::"}) {
    INFO(address);
    CHECK(connects(proxied({"*"}), address));
    CHECK(resolves(proxied({"a.example"}), address));
  }
}

TEST_CASE("allow_local_binding adds nothing to the allow list") {
  Policy policy = proxied({"b.example"});
  policy.proxy.allow_local_binding = true;
  CHECK_FALSE(connects(policy, "10.0.0.1"));
  CHECK_FALSE(resolves(policy, "10.0.0.1"));
}

TEST_CASE("a denied address is denied by whatever name it is reached") {
  Policy policy = proxied({"*"}, {"11.0.*", "127.0.0.1"});
  policy.proxy.allow_local_binding = true;
  for (const char* address : {"11.0.0.1", "64:ff9b::11.0.0.1", "2002:b00:1::", "0.0.0.0"}) {
    INFO(address);
    CHECK_FALSE(connects(policy, address));
    CHECK_FALSE(resolves(policy, address));
  }
  CHECK(resolves(policy, "11.1.0.1"));
}

TEST_CASE("another name for an address does not skip its HTTP rules") {
  CHECK(connects(with_rule_for("11.0.0.1"), "11.0.0.1"));
  CHECK_FALSE(connects(with_rule_for("11.0.0.1"), "64:ff9b::11.0.0.1"));
  CHECK_FALSE(resolves(with_rule_for("11.0.0.1"), "11.0.0.1"));
  CHECK(resolves(with_rule_for("*"), "11.0.0.1"));
}

TEST_CASE("the mode and the socks5 setting decide which tunnels there are") {
  const auto offered = [](const Policy& policy) {
    std::string answers;
    for (const Tunnel kind : {Tunnel::connect, Tunnel::socks_tcp, Tunnel::socks_udp}) {
      answers += explain_tunnel(policy, host("a.example"), kind).allowed ? 'y' : 'n';
    }
    return answers;
  };
  CHECK(offered({}) == "yyn");
  CHECK(offered({.proxy = {.socks5 = Socks5::disabled}}) == "ynn");
  CHECK(offered({.proxy = {.socks5 = Socks5::tcp_udp}}) == "yyy");
  CHECK(offered({.proxy = {.mode = ProxyMode::limited}}) == "nnn");
  Policy ruled = with_rule_for("a.example");
  ruled.proxy.socks5 = Socks5::tcp_udp;
  CHECK(offered(ruled) == "yyn");
}

TEST_CASE("limited mode passes only requests that read") {
  const Policy policy{.proxy = {.mode = ProxyMode::limited}};
  for (const char* method : {"GET", "HEAD", "OPTIONS"}) {
    CHECK(explain_request(policy, host("a.example"), method, "/").allowed);
  }
  for (const char* method : {"POST", "PUT", "DELETE", "TRACE", "get"}) {
    CHECK_FALSE(explain_request(policy, host("a.example"), method, "/").allowed);
  }
}

TEST_CASE("HTTP rules bind only their own host, and a refusal leaves out the query") {
  const Policy policy = with_rule_for("a.example");
  CHECK(explain_request(policy, host("a.example"), "POST", "/v1/x?y").allowed);
  CHECK(explain_request(policy, host("b.example"), "GET", "/..%2f").allowed);
  CHECK_FALSE(explain_request(policy, host("a.example"), "POST", "/v1/..%2f").allowed);
  CHECK(as_notice(explain_request(policy, host("a.example"), "POST", "/v1/../x?key=1")) ==
        "sandbox: POST /x on a.example was refused by sandbox.network.proxy.http_rules (f:3). "
        "Do without it, or ask the user to add a rule for it");
}

TEST_CASE("a credential goes over TLS to port 443, or to the one port that it names") {
  CredentialSetting credential{.host = HostPattern("a.example")};
  CHECK(carries(credential, host("a.example"), 443, true));
  CHECK_FALSE(carries(credential, host("b.example"), 443, true));
  CHECK_FALSE(carries(credential, host("a.example"), 8443, true));
  CHECK_FALSE(carries(credential, host("a.example"), 443, false));
  CHECK_FALSE(carries(credential, host("a.example"), 80, false));
  credential.port = 8443;
  CHECK(carries(credential, host("a.example"), 8443, true));
  CHECK_FALSE(carries(credential, host("a.example"), 8443, false));
  CHECK_FALSE(carries(credential, host("a.example"), 443, true));
}

TEST_CASE("a credential goes over plain HTTP only to loopback") {
  CredentialSetting credential{.host = HostPattern("*")};
  for (const char* text : {"127.0.0.1", "127.1.2.3", "::1", "localhost"}) {
    CHECK(carries(credential, host(text), 8080, false));
  }
  for (const char* text : {"10.0.0.1", "127.example", "localhost.example", "2002:7f00:1::"}) {
    CHECK_FALSE(carries(credential, host(text), 8080, false));
  }
  credential.port = 8080;
  CHECK_FALSE(carries(credential, host("localhost"), 8081, true));
}

TEST_CASE("the summary says what the proxy, sockets and ports let through") {
  Policy policy = proxied({"*.example"}, {"b.example"});
  policy.proxy.http_rules.push_back({HostPattern("a.example")});
  policy.proxy.credentials.push_back({HostPattern("a.example")});
  policy.unix_sockets.paths = {"/run/db"};
  policy.publish_ports = {8000};
  CHECK(summarize(policy).ends_with(
      " The network is a preset proxy that reaches only *.example (except b.example). It passes "
      "only some methods and paths to a.example. It adds the credentials for a.example. Open Unix "
      "sockets: /run/db. The user can open a server on 127.0.0.1 at port 8000."));
  CHECK(summarize(proxied({})).ends_with(" No network."));
}

}  // namespace
}  // namespace sandcell::policy
