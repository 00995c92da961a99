#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "server/tools/tenant.hpp"
#include "server/transport/http/access/token_file.hpp"
#include "server/transport/http/options.hpp"

namespace sandcell::server {

// Who may use the server: one Tenant for each token, or one for everybody under --no-auth.
class Tenants {
 public:
  // Told of a tenant that reload() has just closed, so that its connections can be ended.
  using OnRemoved = std::function<void(const std::shared_ptr<Tenant>&)>;

  // Throws std::exception, never quoting a token, if the tokens or the policy are wrong.
  Tenants(HttpOptions options, std::shared_ptr<const Launch> launch, OnRemoved on_removed);

  // The tenant for the value of an Authorization header (empty if there is none), or null. The
  // time it takes says nothing about any token.
  std::shared_ptr<Tenant> find(std::string_view authorization) const;

  // Reads the tokens again and logs the outcome. If they are wrong, the old ones stay. A token
  // that was removed, renamed or changed loses its tenant.
  void reload();

  // Does not call OnRemoved.
  void close_all();

 private:
  struct Member {
    Token token;
    std::shared_ptr<Tenant> tenant;
  };

  void admit(const Token& token);

  HttpOptions options_;
  std::shared_ptr<const Launch> launch_;
  OnRemoved on_removed_;
  std::vector<Member> members_;
};

}  // namespace sandcell::server
