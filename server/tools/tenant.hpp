#pragma once

#include <memory>
#include <string>

#include "server/launch.hpp"
#include "server/tools/per_call/per_call_tools.hpp"
#include "server/tools/session_table.hpp"
#include "server/tools/toolbox.hpp"

namespace sandcell::server {

// All that belongs to one token, or to the user on stdio: sessions, a workspace and tools.
// Must be owned by a shared_ptr.
class Tenant : public std::enable_shared_from_this<Tenant> {
 public:
  // `name` is the token's, and must be safe as a file name. Throws std::exception if the policy or
  // the workspace cannot be made.
  Tenant(std::shared_ptr<const Launch> launch, std::string name);

  // The tools of one connection. Closing it ends the session without a name, and no other.
  std::shared_ptr<Toolbox> connect();

  // The tools of one request that has no connection. Closing it ends nothing.
  std::shared_ptr<Toolbox> connect_statelessly();

  // Ends every session and call, for good.
  void close();

  bool closed() const { return closed_; }
  const std::string& name() const { return name_; }
  const Launch& launch() const { return *launch_; }
  SessionTable& sessions() { return sessions_; }
  const PerCallTools& per_call_tools() const { return per_call_tools_; }
  const protocol::ToolDefinition& send_definition() const { return send_definition_; }

  // Whether a client's own permissions count here.
  bool heeds_clients() const;
  std::string profile_name() const;

  // What a new session runs under.
  std::shared_ptr<const runner::SessionSetup> setup_for(const Permissions& client) const;

 private:
  std::string name_;
  std::shared_ptr<const Launch> launch_;
  std::shared_ptr<const runner::SessionSetup> configured_;  // Null if each client decides.
  protocol::ToolDefinition send_definition_;
  SessionTable sessions_;
  PerCallTools per_call_tools_;
  std::uint64_t connections_ = 0;
  bool closed_ = false;
};

}  // namespace sandcell::server
