#include "server/transport/connection.hpp"

#include <stdexcept>
#include <string>
#include <vector>

#include "catch.hpp"

namespace sandcell::server {
namespace {

using protocol::Json;

// "fail" throws. Any other tool returns once the toolbox is closed.
struct WaitingToolbox final : Toolbox {
  protocol::ServerDescription describe() const override { return {}; }
  std::vector<protocol::ToolDefinition> list() const override {
    throw std::runtime_error("no list");
  }
  bool has(std::string_view /*name*/) const override { return true; }

  os::Task<protocol::ToolResult> call(protocol::ToolCall call,
                                      std::shared_ptr<os::Cancellation> cancellation) override {
    started.push_back(call.name);
    cancellations.push_back(cancellation);
    if (call.name == "fail") throw std::runtime_error("out of order");
    while (!closed) co_await changed.wait();
    protocol::ToolResult result;
    co_return result;
  }

  void close() override {
    closed = true;
    changed.notify_all();
  }

  std::vector<std::string> started;
  std::vector<std::shared_ptr<os::Cancellation>> cancellations;
  os::Condition changed;
  bool closed = false;
};

struct RecordingSink final : Sink {
  void progress(std::string /*notification*/) override {}
  void answer(std::string text) override {
    reply = Json::parse(text);
    ++endings;
  }
  void no_answer() override { ++endings; }
  int error_code() const { return reply.at("error").at("code"); }

  Json reply;
  int endings = 0;
};

std::string call(std::size_t id, const std::string& tool = "wait") {
  return R"({"jsonrpc":"2.0","method":"tools/call","id":)" + std::to_string(id) +
         R"(,"params":{"name":")" + tool + R"("}})";
}

constexpr const char* cancel_first =
    R"({"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}})";

struct Served {
  std::shared_ptr<RecordingSink> send(const std::string& text, std::size_t bytes = 0) const {
    auto sink = std::make_shared<RecordingSink>();
    auto incoming = protocol::parse(text);
    incoming.bytes += bytes;
    connection->receive(std::move(incoming), sink);
    return sink;
  }

  void finish() const {
    connection->on_idle(os::stop_loop);
    os::post([this] { connection->close(); });
    os::run_loop();
  }

  std::shared_ptr<WaitingToolbox> toolbox = std::make_shared<WaitingToolbox>();
  std::shared_ptr<Connection> connection = std::make_shared<Connection>(toolbox);
};

TEST_CASE_METHOD(Served, "An exception from a toolbox is an error answer that names the cause") {
  const auto failed = send(call(1, "fail"));
  send(call(2));
  CHECK(send(R"({"jsonrpc":"2.0","id":3,"method":"tools/list"})")->error_code() == -32603);
  finish();
  CHECK(failed->error_code() == -32603);
  CHECK(failed->reply["error"]["message"].get<std::string>().ends_with("out of order"));
}

TEST_CASE_METHOD(Served, "A cancelled call is still started in its turn, and never answered") {
  const auto first = send(call(1, "a"));
  const auto second = send(call(2, "b"));
  CHECK(send(cancel_first)->endings == 1);
  CHECK(first->endings == 1);
  finish();
  CHECK(toolbox->started == std::vector<std::string>{"a", "b"});
  CHECK(toolbox->cancellations[0]->requested());
  CHECK(!toolbox->cancellations[1]->requested());
  CHECK(first->endings == 1);
  CHECK(first->reply.is_null());
  CHECK(second->reply.contains("result"));
}

TEST_CASE_METHOD(Served, "An id in use is refused without harm to the call that has it") {
  const auto first = send(call(1));
  CHECK(send(call(1))->error_code() == -32600);
  finish();
  CHECK(first->reply.contains("result"));
}

TEST_CASE_METHOD(Served, "Past the bound on calls, a call is refused and a ping is not") {
  for (std::size_t id = 1; id <= Connection::max_calls; ++id) send(call(id));
  CHECK(send(call(0))->error_code() == -32000);
  CHECK(send(R"({"jsonrpc":"2.0","id":0,"method":"ping"})")->reply.contains("result"));
  finish();
  CHECK(toolbox->started.size() == Connection::max_calls);
}

TEST_CASE_METHOD(Served, "The bytes of calls in flight are bounded") {
  CHECK(send(call(1), Connection::max_call_bytes / 2)->endings == 0);
  CHECK(send(call(2), Connection::max_call_bytes / 2)->error_code() == -32000);
  finish();
}

TEST_CASE_METHOD(Served, "A batch is answered once, without its cancelled members") {
  const auto batch = send("[" + call(1) + "," + call(2) + "]");
  send(cancel_first);
  CHECK(batch->endings == 0);
  finish();
  CHECK(batch->endings == 1);
  REQUIRE(batch->reply.size() == 1);
  CHECK(batch->reply[0]["id"].get<int>() == 2);
}

TEST_CASE_METHOD(Served, "A closed connection starts no call") {
  connection->close();
  CHECK(send(call(1))->error_code() == -32600);
  CHECK(connection->idle());
}

}  // namespace
}  // namespace sandcell::server
