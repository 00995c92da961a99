#include "recording/export/notebook.hpp"

#include <nlohmann/json.hpp>

#include "recording/export/engine.hpp"
#include "recording/export/markdown.hpp"
#include "recording/export/note.hpp"
#include "recording/export/text.hpp"

namespace sandcell::recording {
namespace {

using Json = nlohmann::json;

Json outputs_of(const Step& step) {
  Json outputs = Json::array();
  for (const Step::Result& result : step.results) {
    if (const auto* output = std::get_if<Output>(&result)) {
      const std::string text = visible(output->text);
      outputs.push_back({{"output_type", "stream"}, {"name", "stdout"}, {"text", lines_of(text)}});
    } else if (const auto* plot = std::get_if<Plot>(&result)) {
      outputs.push_back({{"output_type", "display_data"},
                         {"data", {{"image/png", plot->png_base64}}},
                         {"metadata", Json::object()}});
    }
  }
  return outputs;
}

class Cells {
 public:
  explicit Cells(Engine engine) : engine_(engine) {}

  void operator()(const Note& note) { add_markdown(tame_note(note.text)); }

  void operator()(const Event& event) {
    add_markdown(as_markdown(event));
    for (const Chunk& chunk : clearing(engine_, event.lost)) add_code(chunk);
  }

  void operator()(const Step& step) {
    // Not a tag, which "Run All" ignores.
    if (step.reason_to_skip()) return add_markdown(as_markdown(step, data_uri));
    Json& cell = add_code(translate(engine_, step));
    if (step.cell.number > 0) cell["execution_count"] = step.cell.number;
    if (step.failed()) cell["metadata"]["tags"] = Json::array({"raises-exception"});
    cell["outputs"] = outputs_of(step);
  }

  void add_markdown(std::string_view text) { add("markdown", trimmed(text)); }

  Json& add_code(const Chunk& chunk) {
    Json& cell = add("code", chunk.code);
    cell["execution_count"] = nullptr;
    cell["outputs"] = Json::array();
    return cell;
  }

  Json take() { return std::move(cells_); }

 private:
  Json& add(const char* type, std::string_view source) {
    cells_.push_back({{"cell_type", type},
                      {"id", "block-" + std::to_string(cells_.size())},
                      {"metadata", Json::object()},
                      {"source", lines_of(source)}});
    return cells_.back();
  }

  Engine engine_;
  Json cells_ = Json::array();
};

Json metadata(const char* kernel, const char* display_name, const char* language) {
  return {
      {"kernelspec", {{"name", kernel}, {"display_name", display_name}, {"language", language}}},
      {"language_info", {{"name", language}}}};
}

}  // namespace

std::string to_notebook(const Document& document) {
  const bool in_r = document.languages.r && !document.languages.python;
  const Engine engine = in_r ? Engine::irkernel : Engine::ipython;
  Cells cells(engine);
  cells.add_markdown("# " + std::string(title) + "\n\n" + introduction(document));
  for (const Chunk& chunk : setup(engine, document.languages)) cells.add_code(chunk);
  for (const Document::Block& block : document.blocks) std::visit(cells, block);

  Json notebook = {
      {"metadata", in_r ? metadata("ir", "R", "R") : metadata("python3", "Python 3", "python")},
      {"nbformat", 4},
      {"nbformat_minor", 5}};
  notebook["cells"] = cells.take();
  // JSON leaves some control characters raw. Their escapes read back as the same code.
  return visible(notebook.dump(1, ' ', false, Json::error_handler_t::replace)) + "\n";
}

}  // namespace sandcell::recording
