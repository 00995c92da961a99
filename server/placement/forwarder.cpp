#include "server/placement/forwarder.hpp"

#include "protocol/reply.hpp"
#include "server/placement/dispatch.hpp"
#include "server/tools/results.hpp"

namespace sandcell::server {
namespace {

using protocol::Json;

constexpr std::chrono::milliseconds longest_hold{50};
constexpr std::size_t most_held_bytes = 256U << 10U;

}  // namespace

class Forwarder::Inlet final : public recording::Sink {
 public:
  explicit Inlet(Forwarder& forwarder) : forwarder_(forwarder) {}
  void append(std::span<const recording::Entry> entries) override { forwarder_.append(entries); }

 private:
  Forwarder& forwarder_;
};

std::unique_ptr<recording::Sink> Forwarder::sink() { return std::make_unique<Inlet>(*this); }

void Forwarder::take_leave() {
  leaving_ = true;
  notify(dispatch::leaving, Json::object());
}

void Forwarder::send_last(runner::Outcome uncollected) {
  auto result = dispatch::with_preface({false, take()}, to_result(std::move(uncollected)));
  if (const auto id = protocol::Id::from(0)) {
    output_->answer(protocol::call_reply(*id, protocol::Revision::v2025_11_25, std::move(result)));
  }
}

void Forwarder::append(std::span<const recording::Entry> entries) {
  if (lines_.empty()) timer_.after(longest_hold, [this] { flush(); });
  for (const recording::Entry& entry : entries) {
    if (!leaving_ || !std::holds_alternative<recording::Ending>(entry))
      lines_ += recording::encode(entry);
  }
  if (lines_.size() > most_held_bytes) flush();
}

void Forwarder::flush() {
  if (!lines_.empty()) notify(dispatch::entries, {{"lines", take()}});
}

void Forwarder::notify(const char* method, Json params) {
  output_->answer(dispatch::encode({{"method", method}, {"params", std::move(params)}}));
}

}  // namespace sandcell::server
