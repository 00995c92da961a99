#include "recording/export/document.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace sandcell::recording {
namespace {

using Status = Ending::Status;

// Such a cell ran nothing, but IPython would run its `!command` and `%magic` lines.
bool was_not_python(const Step& step) {
  if (step.cell.language != "python" || !step.failed()) return false;
  std::string text = "\n";
  for (const Step::Result& result : step.results) {
    if (const auto* output = std::get_if<Output>(&result)) text += output->text;
  }
  const auto has = [&](const char* part) { return text.find(part) != std::string::npos; };
  return !has("\nTraceback (") &&
         (has("\nSyntaxError: ") || has("\nIndentationError: ") || has("\nTabError: "));
}

bool is_png(const Plot& plot) {
  constexpr std::string_view signature = "iVBORw0KGg";
  constexpr const char* digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::string& text = plot.png_base64;
  const std::string padding = text.substr(std::min(text.find_first_not_of(digits), text.size()));
  return text.starts_with(signature) && text.size() % 4 == 0 &&
         (padding.empty() || padding == "=" || padding == "==");
}

class Builder {
 public:
  explicit Builder(Document& document) : blocks_(document.blocks), used_(document.languages) {}

  void operator()(const Header&) {}
  void operator()(const Closed&) {}
  void operator()(Note note) { blocks_.emplace_back(std::move(note)); }

  void operator()(Cell cell) {
    used_.r |= cell.language == "r";
    used_.python |= cell.language == "python";
    used_.sql |= cell.language == "sql";
    current_ = latest_[cell.number] = blocks_.size();
    blocks_.emplace_back(Step{std::move(cell)});
  }

  void operator()(const Output& output) {
    Step* step = current();
    if (step == nullptr) return add_event(output.text);
    text_at_end(*step) += output.text;
  }

  void operator()(Plot plot) {
    if (!is_png(plot)) return (*this)(Notice{"a damaged plot was left out"});
    if (Step* step = current()) step->results.emplace_back(std::move(plot));
  }

  void operator()(const Notice& notice) {
    Step* step = current();
    // After the ending it is about something else, such as a later call's requirements.
    if (step == nullptr || step->status) return add_event("[" + notice.text + "]");
    std::string& text = text_at_end(*step);
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    text += "[" + notice.text + "]\n";
  }

  void operator()(Refusal refusal) {
    Step* step = current();
    if (step == nullptr) return add_event("[" + refusal.text + "]");
    step->results.emplace_back(std::move(refusal));
  }

  void operator()(const Ending& ending) {
    Step* step = current();
    // A second ending belongs to a cell whose line was torn.
    if (step != nullptr && !step->status) step->status = ending.status;
  }

  void operator()(const Restart&) {
    blocks_.emplace_back(Event{"The session was restarted.", used_});
  }

  void operator()(const Rollback& rollback) {
    for (const int number : rollback.cells) {
      if (latest_.contains(number)) step_at(latest_[number]).rolled_back = true;
    }
  }

 private:
  void add_event(std::string text) { blocks_.emplace_back(Event{std::move(text)}); }

  Step& step_at(std::size_t index) { return std::get<Step>(blocks_[index]); }
  Step* current() { return current_ ? &step_at(*current_) : nullptr; }

  static std::string& text_at_end(Step& step) {
    if (step.results.empty() || !std::holds_alternative<Output>(step.results.back())) {
      step.results.emplace_back(Output{});
    }
    return std::get<Output>(step.results.back()).text;
  }

  std::vector<Document::Block>& blocks_;
  Languages& used_;
  std::optional<std::size_t> current_;
  std::map<int, std::size_t> latest_;  // By number: the start-up code is cell 0 each time.
};

}  // namespace

std::optional<std::string> Step::reason_to_skip() const {
  const auto is_refusal = [](const Result& result) {
    return std::holds_alternative<Refusal>(result);
  };
  if (!status) return "Its end was not recorded";
  if (status == Status::interrupted) return "It was interrupted";
  if (status == Status::died) return "Its interpreter died";
  if (status == Status::abandoned) return "It was stopped before its end";
  if (rolled_back) return "Its effects were later undone or lost";
  // Outside the sandbox it would do what was refused.
  if (std::ranges::any_of(results, is_refusal)) return "The sandbox refused part of it";
  if (was_not_python(*this)) return "It is not valid Python";
  if (!is_known(cell.language)) return "Its language is unknown";
  return std::nullopt;
}

Document read_document(std::string id, Reader& reader) {
  Document document{std::move(id), reader.header()};
  Builder builder(document);
  while (auto entry = reader.next()) std::visit(builder, std::move(*entry));
  return document;
}

}  // namespace sandcell::recording
