#include "server/placement/dispatch.hpp"

#include <array>

#include "protocol/base64.hpp"
#include "server/tools/requirements_argument.hpp"

namespace sandcell::server::dispatch {

using protocol::Json;

std::string encode(Json message) {
  message["jsonrpc"] = "2.0";
  return message.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json to_arguments(const runner::Request& request) {
  constexpr std::array controls{"", "interrupt", "restart", "undo"};
  Json arguments = {{"timeout_ms", std::max<std::int64_t>(request.timeout.count(), 0)}};
  if (request.control != runner::Control::none) {
    arguments["control"] = controls.at(static_cast<std::size_t>(request.control));
  }
  if (request.requirements) arguments["requirements"] = to_json(*request.requirements);
  if (request.cell) arguments[policy::key_of(request.cell->language)] = request.cell->code;
  if (request.input) arguments["stdin"] = *request.input;
  if (!request.note.empty()) arguments["note"] = request.note;
  return arguments;
}

protocol::ToolResult with_preface(const Preface& preface, protocol::ToolResult result) {
  result.content.emplace(result.content.begin(),
                         protocol::Text{(preface.busy ? "busy\n" : "idle\n") + preface.entries});
  return result;
}

Answer read_answer(Json& response) {
  Answer answer;
  runner::Outcome& outcome = answer.outcome;
  if (response.contains("error")) {
    outcome.is_error = true;
    outcome.parts.emplace_back(runner::Printed{response["error"].at("message")});
    return answer;
  }
  Json& result = response.at("result");
  outcome.is_error = result.value("isError", false);
  Json& content = result.at("content");
  const auto& preface = content.at(0).at("text").get_ref<const std::string&>();
  answer.preface = {preface.starts_with("busy"), preface.substr(preface.find('\n') + 1)};
  for (std::size_t index = 1; index < content.size(); ++index) {
    Json& item = content[index];
    if (item.at("type") == "image") {
      outcome.parts.emplace_back(
          runner::Image{protocol::decode_base64(item.at("data").get_ref<const std::string&>())});
    } else {
      // Making a result drops one final line break, and this text is about to be made one again.
      outcome.parts.emplace_back(
          runner::Printed{std::move(item.at("text").get_ref<std::string&>()) + '\n'});
    }
  }
  return answer;
}

}  // namespace sandcell::server::dispatch
