#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "protocol/message.hpp"

// What the server sends, each as valid UTF-8 JSON without a line break.
namespace sandcell::protocol {

std::string initialize_reply(const Id& id, Revision revision, const ServerDescription& server);
std::string discover_reply(const Id& id, const ServerDescription& server);
std::string ping_reply(const Id& id);
std::string list_reply(const Id& id, Revision revision, const std::vector<ToolDefinition>& tools);
std::string call_reply(const Id& id, Revision revision, ToolResult result);
std::string error_reply(const std::optional<Id>& id, Revision revision, const Error& error);
std::string batch_reply(const std::vector<std::string>& replies);

std::string progress_notification(const Id& token, std::chrono::seconds waited);

// The names of all revisions, newest first.
Json supported_versions();

}  // namespace sandcell::protocol
