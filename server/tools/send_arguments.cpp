#include "server/tools/send_arguments.hpp"

#include <algorithm>
#include <stdexcept>

#include "server/tools/requirements_argument.hpp"

namespace sandcell::server {
namespace {

using protocol::Json;

constexpr double longest_wait_ms = 7 * 24 * 3600 * 1000.0;
constexpr std::size_t longest_session_name = 64;

[[noreturn]] void refuse(const std::string& message) {
  throw std::runtime_error(message + ". Nothing ran.");
}

const std::string& text_of(const std::string& name, const Json& value) {
  if (!value.is_string()) refuse(name + " must be a string, not " + value.type_name());
  return value.get_ref<const std::string&>();
}

std::optional<policy::Language> language_named(const std::string& name) {
  for (const auto language : policy::all_languages) {
    if (policy::key_of(language) == name) return language;
  }
  return std::nullopt;
}

std::chrono::milliseconds parse_timeout(const Json& value) {
  if (!value.is_number() || value.get<double>() < 0) {
    refuse("timeout_ms must be a number of milliseconds, 0 or more");
  }
  return std::chrono::milliseconds(
      static_cast<std::int64_t>(std::min(value.get<double>(), longest_wait_ms)));
}

void parse_control(const std::string& control, SendArguments& parsed) {
  if (control == "interrupt") {
    parsed.request.control = runner::Control::interrupt;
  } else if (control == "restart") {
    parsed.request.control = runner::Control::restart;
  } else if (control == "undo") {
    parsed.request.control = runner::Control::undo;
  } else if (control == "close") {
    parsed.close = true;
  } else if (!control.empty()) {
    refuse(R"(control must be "interrupt", "restart", "undo" or "close")");
  }
}

// Notices quote names, so a name must not be able to pass for more of the notice.
std::string parse_session(const std::string& name) {
  const bool plain = std::ranges::none_of(name, [](unsigned char letter) {
    return letter < ' ' || letter == '"' || letter == '[' || letter == ']';
  });
  if (!plain || name.size() > longest_session_name) {
    refuse("session must be a name of at most 64 bytes, without quotes, brackets or line breaks");
  }
  return name;
}

[[noreturn]] void refuse_unknown(const std::string& name, const Json& offered,
                                 const runner::Interpreters& interpreters) {
  if (const auto language = language_named(name)) {
    const std::string& problem = interpreters.of(*language).problem;
    if (!problem.empty()) refuse(name + " is not available: " + problem);
  }
  std::string known;
  for (const auto& entry : offered.items())
    known.append(known.empty() ? "" : ", ").append(entry.key());
  const auto shown = Json(name.substr(0, 80)).dump(-1, ' ', false, Json::error_handler_t::ignore);
  refuse("unknown argument " + shown + ". The arguments are " + known);
}

}  // namespace

SendArguments parse_send_arguments(const Json& arguments, const Json& schema,
                                   const Launch& launch) {
  const Json& offered = schema.at("properties");
  SendArguments parsed;
  for (auto entry = arguments.begin(); entry != arguments.end(); ++entry) {
    const std::string& name = entry.key();
    const Json& value = entry.value();
    const auto language = language_named(name);
    // Models fill in every argument that they know of.
    if (value.is_null() || (language && text_of(name, value).empty())) continue;
    // A program need not know whether the user records.
    if (name == "note" && !launch.settings.recording.enabled) continue;
    if (!offered.contains(name)) refuse_unknown(name, offered, launch.interpreters);

    if (language) {
      if (const auto& cell = parsed.request.cell) {
        refuse("send one cell at a time, not both " + policy::key_of(cell->language) + " and " +
               name);
      }
      parsed.request.cell = {*language, text_of(name, value)};
    } else if (name == "timeout_ms") {
      parsed.request.timeout = parse_timeout(value);
    } else if (name == "stdin") {
      if (!text_of(name, value).empty()) parsed.request.input = text_of(name, value);
    } else if (name == "control") {
      parse_control(text_of(name, value), parsed);
    } else if (name == "requirements") {
      parsed.request.requirements = parse_requirements(value);
    } else if (name == "note") {
      parsed.request.note = text_of(name, value);
    } else if (name == "placement") {
      parsed.placement = text_of(name, value);
    } else if (name == "session") {
      parsed.session = parse_session(text_of(name, value));
    }
  }
  return parsed;
}

}  // namespace sandcell::server
