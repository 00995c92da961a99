#include "recording/export/quarto.hpp"

#include <algorithm>

#include "recording/export/engine.hpp"
#include "recording/export/markdown.hpp"
#include "recording/export/note.hpp"
#include "recording/export/text.hpp"

namespace sandcell::recording {
namespace {

// Whether Quarto or knitr would act on part of this code however it is fenced: a shortcode, an
// inline expression, a reference to another chunk, or document settings.
bool cannot_be_fenced(const std::string& code) {
  const auto is_directive = [](std::string_view line) {
    return (contains(line, "<<") && trimmed(line).ends_with(">>")) || trimmed(line) == "---";
  };
  return visible(code) != code || contains(code, "{{<") || contains(code, "`{") ||
         std::ranges::any_of(lines_of(code), is_directive);
}

bool begins_like_option(std::string_view code) {
  code = trimmed(code);
  const std::string_view line = code.substr(0, code.find('\n'));
  return (line.starts_with('#') || line.starts_with("--")) && contains(line, "|");
}

std::string as_chunk(Chunk chunk, std::string_view option = "") {
  chunk.code = replaced(chunk.code, "\r\n", "\n");
  if (cannot_be_fenced(chunk.code)) chunk = on_one_line(chunk);
  const std::string comment = chunk.language == "sql" ? "--" : "#";
  std::string head;
  if (chunk.language == "sql") head += "--| connection: " + std::string(r_connection) + "\n";
  if (!option.empty()) {
    // With `true`, knitr would go on to R code that the session never reached.
    const bool stop = option == "error: true" && chunk.language == "r";
    head += comment + "| " + std::string(stop ? "error: !expr 1L" : option) + "\n";
  }
  // Options end at the first line that is none.
  if (begins_like_option(chunk.code)) head += comment + "\n";
  return fenced("{" + chunk.language + "}", head + chunk.code);
}

std::string as_chunks(const std::vector<Chunk>& chunks) {
  std::string text;
  for (const Chunk& chunk : chunks) text += "\n" + as_chunk(chunk, "include: false");
  return text;
}

std::string as_quarto(Engine engine, const Step& step) {
  const auto reason = step.reason_to_skip();
  if (!reason) return as_chunk(translate(engine, step), step.failed() ? "error: true" : "");
  std::string text = is_known(step.cell.language) ? as_chunk(translate(engine, step), "eval: false")
                                                  : listing("", step.cell.code);
  text += "\n*The cell above is not run again. " + *reason + ".*\n";
  for (const Step::Result& result : step.results) {
    if (const auto* refusal = std::get_if<Refusal>(&result)) text += "\n" + as_markdown(*refusal);
  }
  return text;
}

}  // namespace

std::string to_quarto(const Document& document) {
  // Under Jupyter, a Python session needs no R, and its SQL sees its data frames.
  const bool jupyter = document.languages.python && !document.languages.r;
  const Engine engine = jupyter ? Engine::ipython : Engine::knitr;
  std::string text = "---\ntitle: " + std::string(title) + "\n" +
                     (jupyter ? "jupyter: python3" : "engine: knitr") + "\n---\n\n" +
                     introduction(document) + as_chunks(setup(engine, document.languages));
  for (const Document::Block& block : document.blocks) {
    text += "\n";
    if (const auto* note = std::get_if<Note>(&block)) {
      text += tame_note(note->text);
    } else if (const auto* step = std::get_if<Step>(&block)) {
      text += as_quarto(engine, *step);
    } else {
      const auto& event = std::get<Event>(block);
      text += as_markdown(event) + as_chunks(clearing(engine, event.lost));
    }
  }
  return text;
}

}  // namespace sandcell::recording
