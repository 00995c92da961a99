#include "server/tools/send_tool.hpp"

#include "os/random.hpp"
#include "server/tools/results.hpp"
#include "server/tools/send_arguments.hpp"
#include "server/tools/start_session.hpp"

namespace sandcell::server {
namespace {

using Kind = SessionKey::Kind;

constexpr std::size_t longest_conversation_id = 256;

struct Choice {
  SessionKey key;
  std::shared_ptr<runner::Session> session;  // Null if the preface is the whole answer.
  runner::Outcome preface;
};

SessionKey choose_key(const SendArguments& arguments, const std::optional<SessionKey>& own,
                      const protocol::Json& meta, const SessionTable& sessions) {
  if (!arguments.session.empty()) return {Kind::named, arguments.session};
  if (own) return *own;
  if (const auto thread = meta.find("threadId"); thread != meta.end() && thread->is_string()) {
    const auto& id = thread->get_ref<const std::string&>();
    if (!id.empty() && id.size() <= longest_conversation_id) return {Kind::conversation, id};
  }
  if (!arguments.request.has_work()) {
    throw std::runtime_error("Say which session is meant, with `session`. " + sessions.describe());
  }
  SessionKey made;
  while (made.name.empty() || sessions.contains(made)) made.name = "s" + os::random_hex(3);
  return made;
}

// A live session stays where it is.
policy::Placement placement_for(Tenant& tenant, const SendArguments& arguments,
                                const SessionKey& key) {
  const bool stays = tenant.sessions().contains(key) && !arguments.close;
  const std::string& own = stays ? tenant.sessions().placement_of(key) : arguments.placement;
  if (!arguments.placement.empty() && arguments.placement != own) {
    throw std::runtime_error(
        "That session runs on placement \"" + own +
        "\". Nothing ran. Use another session name, or end it with control \"close\".");
  }
  return choose_placement(tenant.launch(), own, arguments.request);
}

// Only code, a note or a restart starts a session, so that a mistyped poll shows the live ones.
void choose_session(Tenant& tenant, const SendArguments& arguments, const Permissions& client,
                    Choice& choice) {
  SessionTable& sessions = tenant.sessions();
  const SessionKey& key = choice.key;
  const runner::Request& request = arguments.request;
  const bool named = key.kind == Kind::named;
  const auto tell = [&](const std::string& news) {
    choice.preface.add_notice((named ? "session \"" + key.name + "\" " : "session ") + news + ". " +
                              sessions.describe());
  };

  const policy::Placement placement = placement_for(tenant, arguments, key);
  if (sessions.take_expiry(key))
    tell("was idle past server.idle_minutes or made room for another, and its variables are gone");
  if (arguments.close) {
    auto last_output = sessions.close(key, request.has_work() ? "" : request.note);
    if (last_output) choice.preface.parts = std::move(*last_output);
    tell(last_output ? "closed" : "was not live");
    if (!request.has_work()) return;
  }
  choice.session = sessions.join(key, client);
  if (choice.session) return;
  if (request.has_work() || !request.note.empty() || request.control == runner::Control::restart) {
    choice.session = sessions.add(key, client, placement.name, [&] {
      return start_session(tenant, placement, named ? key.name : "", client);
    });
    // A client that never passes a name on would fill the server with these.
    if (named && arguments.session.empty()) sessions.set_aside(key);
    if (named)
      tell(arguments.session.empty() ? "began: pass it as `session` to keep its variables"
                                     : "began");
  } else if (named) {
    choice.preface.is_error = true;
    if (choice.preface.parts.empty()) tell("is not live");
  } else if (request.control == runner::Control::undo) {
    choice.preface.add_notice("not undone: no cell has run");
  } else {
    choice.preface.add_notice(request.input ? "idle: stdin was dropped" : "idle");
  }
}

os::Task<protocol::ToolResult> wait_for_result(std::shared_ptr<Tenant> tenant, Choice choice,
                                               runner::Request request,
                                               std::shared_ptr<os::Cancellation> cancellation) {
  if (!choice.session) co_return to_result(std::move(choice.preface));
  runner::Outcome outcome =
      co_await choice.session->send(std::move(request), std::move(cancellation));
  tenant->sessions().touch(choice.key);
  const auto& preface = choice.preface.parts;
  outcome.parts.insert(outcome.parts.begin(), preface.begin(), preface.end());
  co_return to_result(std::move(outcome));
}

}  // namespace

os::Task<protocol::ToolResult> call_send(const std::shared_ptr<Tenant>& tenant,
                                         const std::optional<SessionKey>& own,
                                         const Permissions& client, const protocol::ToolCall& call,
                                         std::shared_ptr<os::Cancellation> cancellation) {
  SendArguments arguments = parse_send_arguments(
      call.arguments, tenant->send_definition().input_schema, tenant->launch());
  Choice choice{choose_key(arguments, own, call.meta, tenant->sessions())};
  choose_session(*tenant, arguments, client, choice);
  return wait_for_result(tenant, std::move(choice), std::move(arguments.request),
                         std::move(cancellation));
}

}  // namespace sandcell::server
