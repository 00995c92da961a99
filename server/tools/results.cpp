#include "server/tools/results.hpp"

#include <algorithm>

namespace sandcell::server {

protocol::ToolResult to_result(runner::Outcome outcome) {
  protocol::ToolResult result{.is_error = outcome.is_error};
  std::string text;
  const auto end_text = [&] {
    if (text.size() > 1 && text.ends_with('\n')) text.pop_back();
    if (!text.empty()) result.content.emplace_back(protocol::Text{std::exchange(text, {})});
  };
  for (runner::Part& part : outcome.parts) {
    if (const auto* printed = std::get_if<runner::Printed>(&part)) {
      text += printed->text;
    } else if (auto* notice = std::get_if<runner::Notice>(&part)) {
      std::ranges::replace(notice->text, '\n', ' ');
      if (!text.empty() && !text.ends_with('\n')) text += '\n';
      text.append("[").append(notice->text).append("]\n");
    } else {
      end_text();
      result.content.emplace_back(protocol::Png{std::move(std::get<runner::Image>(part).png)});
    }
  }
  end_text();
  return result;
}

protocol::ToolResult error_result(std::string message) {
  protocol::ToolResult result{.is_error = true};
  result.content.emplace_back(protocol::Text{std::move(message)});
  return result;
}

}  // namespace sandcell::server
