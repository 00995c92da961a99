#include "server/transport/stdio.hpp"

#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdint>
#include <utility>
#include <vector>

#include "protocol/lines.hpp"
#include "server/transport/connection.hpp"
#include "server/transport/inherited_stream.hpp"

namespace sandcell::server {
namespace {

constexpr std::size_t read_size = std::size_t{64} << 10;
constexpr std::size_t max_backlog_bytes = std::size_t{1} << 20;

// After the end of input, so that `printf ... | sandcell serve` gets its answers.
constexpr std::chrono::seconds grace{2};
// After the toolbox is closed. Claude Code sends SIGKILL half a second after its first signal.
constexpr std::chrono::milliseconds last_answers{250};
constexpr std::chrono::seconds hang_up_check{1};

class StdioServer {
 public:
  StdioServer(std::shared_ptr<Toolbox> toolbox, std::shared_ptr<StdoutSink> output)
      : connection_(std::make_shared<Connection>(std::move(toolbox))), output_(std::move(output)) {
    connection_->on_idle([this] { end_if_done(); });
    output_->on_settled([this] { output_settled(); });
    resume_input();
  }
  StdioServer(const StdioServer&) = delete;
  StdioServer& operator=(const StdioServer&) = delete;

  // A call that never returned still holds the connection and the sink.
  ~StdioServer() {
    connection_->on_idle({});
    output_->on_settled({});
  }

 private:
  enum class Phase : std::uint8_t { serving, draining, closed };

  void read_input() {
    if (output_->backlog_bytes() > max_backlog_bytes) return pause_input();
    const auto count = input_.read(buffer_);
    if (!count) return end_input();
    std::string_view bytes(buffer_.data(), *count);
    while (auto incoming = lines_.next(bytes)) connection_->receive(std::move(*incoming), output_);
  }

  // Back-pressure: a client that does not read is not read either.
  void pause_input() {
    input_.stop_watching();
    await_hang_up();
  }

  // While input is paused, its end cannot be read, but must still end the server.
  void await_hang_up() {
    if (phase_ != Phase::serving) return;
    timer_.after(hang_up_check, [this] { input_.hung_up() ? drain() : await_hang_up(); });
  }

  void resume_input() {
    if (phase_ == Phase::serving) timer_.cancel();
    if (!input_ended_) input_.while_ready([this] { read_input(); });
  }

  void end_input() {
    if (auto last = lines_.finish()) connection_->receive(std::move(*last), output_);
    stop_input();
    drain();
    end_if_done();
  }

  void stop_input() {
    input_ended_ = true;
    input_.stop_watching();
  }

  void output_settled() {
    if (output_->broken()) return close();
    resume_input();
    end_if_done();
  }

  void drain() {
    if (phase_ != Phase::serving) return;
    phase_ = Phase::draining;
    timer_.after(grace, [this] { close(); });
  }

  void close() {
    if (std::exchange(phase_, Phase::closed) != Phase::closed) {
      stop_input();
      timer_.after(last_answers, os::stop_loop);
      connection_->close();
    }
    if (done()) os::stop_loop();
  }

  bool done() const { return input_ended_ && connection_->idle() && output_->backlog_bytes() == 0; }

  void end_if_done() {
    if (done()) close();
  }

  std::shared_ptr<Connection> connection_;
  std::shared_ptr<StdoutSink> output_;
  InheritedStream input_{STDIN_FILENO, InheritedStream::Direction::in};
  std::vector<char> buffer_ = std::vector<char>(read_size);
  protocol::LineReader lines_;
  os::Signals signals_{{SIGTERM, SIGINT, SIGHUP}, [this](int) { close(); }};
  os::Timer timer_;
  Phase phase_ = Phase::serving;
  bool input_ended_ = false;
};

}  // namespace

void serve_stdio(std::shared_ptr<Toolbox> toolbox, std::shared_ptr<StdoutSink> output) {
  {
    StdioServer server(std::move(toolbox), std::move(output));
    os::run_loop();
  }
  // A client sends its second signal soon after the first, and that must not cut clean-up short.
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) std::signal(number, SIG_IGN);
}

}  // namespace sandcell::server
