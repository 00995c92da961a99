#include "recording/export/markdown.hpp"

#include "recording/export/note.hpp"
#include "recording/export/text.hpp"
#include "recording/time.hpp"

namespace sandcell::recording {
namespace {

std::string caption(const Step& step) {
  const int number = step.cell.number;
  std::string text =
      number == 0 ? "**Start-up code.**" : "**Cell " + std::to_string(number) + ".**";
  if (const auto reason = step.reason_to_skip()) return text + " " + *reason + ".\n";
  return text + (step.failed() ? " It failed.\n" : "\n");
}

}  // namespace

std::string data_uri(const Plot& plot) { return "data:image/png;base64," + plot.png_base64; }

std::string introduction(const Document& document) {
  const Header& header = document.header;
  std::string text = "- Recording: " + literal(document.id) + "\n";
  if (!header.session.empty()) text += "- Session: " + literal(header.session) + "\n";
  text +=
      "- Began: " + format_time(header.time) + "\n- Directory: " + literal(header.directory) + "\n";
  return text + "- Policy: " + literal(replaced(trimmed(header.policy), "\n", " ")) + "\n\n" +
         "An agent wrote this code. Running it from here gives it no sandbox.\n";
}

std::string as_markdown(const Event& event) { return "*" + literal(trimmed(event.text)) + "*\n"; }

std::string as_markdown(const Refusal& refusal) {
  constexpr std::string_view prefix = "sandbox: ";
  const std::string_view text = refusal.text;
  return "> **Sandbox:** " + literal(text.substr(text.starts_with(prefix) ? prefix.size() : 0)) +
         "\n";
}

std::string as_markdown(const Step& step, const PlotAddress& address) {
  const std::string& language = step.cell.language;
  std::string text =
      caption(step) + "\n" + fenced(is_known(language) ? language : "", step.cell.code);
  for (const Step::Result& result : step.results) {
    text += "\n";
    if (const auto* output = std::get_if<Output>(&result)) {
      text += fenced("text", output->text);
    } else if (const auto* plot = std::get_if<Plot>(&result)) {
      text += "![Plot](" + address(*plot) + ")\n";
    } else {
      text += as_markdown(std::get<Refusal>(result));
    }
  }
  return text;
}

std::string to_markdown(const Document& document, const PlotAddress& address) {
  std::string text = "# " + std::string(title) + "\n\n" + introduction(document);
  for (const Document::Block& block : document.blocks) {
    text += "\n";
    if (const auto* note = std::get_if<Note>(&block)) {
      text += tame_note(note->text);
    } else if (const auto* step = std::get_if<Step>(&block)) {
      text += as_markdown(*step, address);
    } else {
      text += as_markdown(std::get<Event>(block));
    }
  }
  return text;
}

}  // namespace sandcell::recording
