#pragma once

#include <map>
#include <memory>

#include "server/transport/http/access/site.hpp"
#include "server/transport/http/access/tenants.hpp"
#include "server/transport/http/protocol_sessions.hpp"

namespace sandcell::server {

// Decides from its head whether a request is served, for which tenant, and by what.
class Router {
 public:
  Router(const HttpOptions& options, std::shared_ptr<const Launch> launch, Site site);

  // Serves the peer's requests until it has no more. Throws net::Broken.
  os::Task<> serve(Peer& peer);

  void reload_tokens() { tenants_.reload(); }

  // Ends every session, which answers every waiting call.
  void close();

 private:
  os::Task<> route(Peer& peer);
  void check_site(Peer& peer) const;
  std::shared_ptr<Tenant> authenticate(Peer& peer);
  os::Task<> route_for(Peer& peer, std::shared_ptr<Tenant> tenant);
  void dismiss(const std::shared_ptr<Tenant>& tenant);

  Site site_;
  Tenants tenants_;
  std::map<const Tenant*, std::shared_ptr<ProtocolSessions>> sessions_;
  std::map<Peer*, const Tenant*> last_tenants_;  // Of each peer that has shown a token.
};

}  // namespace sandcell::server
