#include "runner/call/call_output.hpp"

namespace sandcell::runner {

CallOutput::CallOutput(os::Fd read_end, std::size_t max_bytes, const policy::Policy& policy,
                       const StoragePaths& storage)
    : text_(max_bytes),
      refusals_(policy, storage, [] { return std::nullopt; }),
      pipe_(std::move(read_end), [this](std::string_view text) {
        text_.append(text);
        refusals_.on_printed(text);
      }) {}

Outcome CallOutput::take() {
  pipe_.finish();
  Excerpt::Ends ends = text_.take();
  Outcome outcome;
  if (!ends.head.empty()) outcome.parts.emplace_back(Printed{std::move(ends.head)});
  if (!ends.cut_notice.empty()) {
    outcome.add_notice(std::move(ends.cut_notice));
    outcome.parts.emplace_back(Printed{std::move(ends.tail)});
  }
  for (std::string& notice : refusals_.take_notices(true)) outcome.add_notice(std::move(notice));
  return outcome;
}

}  // namespace sandcell::runner
