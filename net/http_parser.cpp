#include "net/http_parser.hpp"

#include <boost/beast/http/basic_parser.hpp>
#include <limits>

namespace sandcell::net {

namespace http = boost::beast::http;
using boost::beast::error_code;
using Text = boost::beast::string_view;

struct HttpParser::Engine {
  virtual ~Engine() = default;
  virtual std::size_t parse(std::string_view bytes, error_code& error) = 0;
  virtual void parse_end(error_code& error) = 0;

  Head head;
  bool has_head = false;
  bool done = false;
  std::string* body = nullptr;
  std::size_t head_size = 0;
  std::size_t fields = 0;
};

namespace {

constexpr std::uint32_t most_head_bytes = 65536;
// Each costs far more memory than its few bytes on the wire.
constexpr std::size_t most_fields = 256;
constexpr std::size_t longest_method = 32;
// A proxy searches all the fields for each one.
constexpr std::size_t most_connection_options = 32;

void check_framing(const Head& head) {
  const auto codings = head.headers.items("Transfer-Encoding");
  if (head.headers.count("Transfer-Encoding") > 0 &&
      (codings.size() != 1 || !equal_ignoring_case(codings[0], "chunked") || !head.is_http_1_1 ||
       head.headers.count("Content-Length") > 0)) {
    throw BadMessage("the message's length is ambiguous");
  }
  if (head.headers.items("Content-Length").size() > 1) {
    throw BadMessage("the message has more than one length");
  }
  if (head.headers.count("Host") > 1) throw BadMessage("the message has more than one Host");
  if (head.headers.items("Connection").size() > most_connection_options) {
    throw BadMessage("the Connection header lists too much");
  }
}

template <bool is_request>
class BeastEngine final : public HttpParser::Engine, http::basic_parser<is_request> {
 public:
  explicit BeastEngine(bool skip_body) {
    this->header_limit(most_head_bytes);
    this->body_limit(std::numeric_limits<std::uint64_t>::max());
    this->skip(skip_body);
  }

  std::size_t parse(std::string_view bytes, error_code& error) override {
    // Beast asserts that it is never shown less than the whole of an empty chunked body.
    if (head.chunked && !has_chunk_ && bytes.starts_with('0') && bytes.size() < chunk("").size()) {
      return 0;
    }
    this->eager(has_head);
    const std::size_t taken = this->put(boost::asio::buffer(bytes.data(), bytes.size()), error);
    done = this->is_done();
    if (!has_head && this->is_header_done() && !error) finish_head();
    return taken;
  }

  void parse_end(error_code& error) override {
    if (!this->got_some()) throw BadMessage("the connection ended without an answer");
    this->put_eof(error);
    done = !error;
  }

 private:
  void finish_head() {
    has_head = true;
    if (const auto length = this->content_length()) head.content_length = *length;
    head.chunked = this->chunked();
    head.has_body = !done;
    head.keep_alive = this->keep_alive();
    head.upgrade = this->upgrade();
    check_framing(head);
  }

  void on_request_impl(http::verb /*verb*/, Text method, Text target, int version,
                       error_code& error) override {
    if (method.size() > longest_method) error = http::error::bad_method;
    head.method = method;
    head.target = target;
    head.is_http_1_1 = version == 11;
  }
  void on_response_impl(int status, Text reason, int version, error_code& error) override {
    if (status < 100) error = http::error::bad_status;
    head.status = status;
    head.reason = reason;
    head.is_http_1_1 = version == 11;
  }
  // Trailers are dropped: they come too late to be checked.
  void on_field_impl(http::field /*field*/, Text name, Text value, error_code& /*error*/) override {
    if (!has_head && ++fields <= most_fields) head.headers.add(name, value);
  }
  std::size_t on_body_impl(Text bytes, error_code& /*error*/) override {
    body->append(bytes);
    return bytes.size();
  }
  std::size_t on_chunk_body_impl(std::uint64_t /*left*/, Text bytes, error_code& error) override {
    return on_body_impl(bytes, error);
  }
  void on_header_impl(error_code& /*error*/) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/,
                         error_code& /*error*/) override {}
  void on_chunk_header_impl(std::uint64_t /*size*/, Text /*extensions*/,
                            error_code& /*error*/) override {
    has_chunk_ = true;
  }
  void on_finish_impl(error_code& /*error*/) override {}

  bool has_chunk_ = false;
};

}  // namespace

HttpParser::HttpParser(Kind kind) {
  if (kind == Kind::request) {
    engine_ = std::make_unique<BeastEngine<true>>(false);
  } else {
    engine_ = std::make_unique<BeastEngine<false>>(kind == Kind::response_without_body);
  }
}

HttpParser::~HttpParser() = default;

std::size_t HttpParser::feed(std::string_view bytes, std::string& body) {
  const bool in_head = !has_head();
  engine_->body = &body;
  error_code error;
  const std::size_t taken = engine_->parse(bytes, error);
  engine_->body = nullptr;
  if (in_head) engine_->head_size += taken;
  // Beast's own limit forgets the lines that it has taken, and leaves out chunk headers.
  if (error == http::error::header_limit || engine_->head_size > most_head_bytes ||
      (error == http::error::need_more && bytes.size() - taken > most_head_bytes)) {
    throw BadMessage("the headers are longer than 64 KiB", 431);
  }
  if (engine_->fields > most_fields) throw BadMessage("there are more than 256 headers", 431);
  if (error && error != http::error::need_more) throw BadMessage("bad HTTP: " + error.message());
  return taken;
}

void HttpParser::feed_end() {
  error_code error;
  engine_->parse_end(error);
  if (error) throw BadMessage("the connection ended in the middle of a message");
}

bool HttpParser::has_head() const { return engine_->has_head; }
bool HttpParser::done() const { return engine_->done; }
Head& HttpParser::head() { return engine_->head; }

}  // namespace sandcell::net
