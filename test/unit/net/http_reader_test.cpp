#include "net/http_reader.hpp"

#include "catch.hpp"
#include "net/scripted_channel.hpp"

namespace sandcell::net {
namespace {

using Kind = HttpParser::Kind;

struct Message {
  bool begun = false;
  Head head;
  std::string body;
  std::string rest;  // What was left in the channel.
};

os::Task<> read_into(Message& message, Channel& channel, Kind kind) {
  HttpReader reader(channel, kind);
  message.begun = co_await reader.read_head();
  if (!message.begun) co_return;
  message.head = reader.head();
  while (!reader.done()) {
    const std::string piece = co_await reader.read_body();
    message.body += piece;
  }
  for (;;) {
    const std::string_view bytes = co_await channel.read();
    if (bytes.empty()) co_return;
    message.rest += bytes;
  }
}

Message read(const std::string& text, std::size_t piece_size, Kind kind = Kind::request) {
  test::ScriptedChannel channel(text, piece_size);
  Message message;
  test::run(read_into(message, channel, kind));
  return message;
}

// 0 if the message is taken.
int refusal_of(const std::string& text, std::size_t piece_size, Kind kind = Kind::request) {
  try {
    read(text, piece_size, kind);
  } catch (const BadMessage& error) {
    return error.status();
  }
  return 0;
}

std::string post(const std::string& rest) { return "POST / HTTP/1.1\r\nHost: a\r\n" + rest; }
std::string chunked_post(const std::string& chunks) {
  return post("Transfer-Encoding: chunked\r\n\r\n" + chunks);
}

TEST_CASE("a request reads the same however it is cut, and what follows stays in the channel") {
  const std::string text =
      GENERATE(post("Content-Length: 11\r\n\r\nhello world"),
               chunked_post("5\r\nhello\r\n6;note=\"x\"\r\n world\r\n0\r\n\r\n"),
               chunked_post("B\r\nhello world\r\n0\r\nLate: trailer\r\n\r\n"));
  for (std::size_t size = 1; size <= text.size() + 4; ++size) {
    CAPTURE(text, size);
    const Message message = read(text + "NEXT", size);
    CHECK(message.head.method == "POST");
    CHECK(message.head.headers.get("HOST") == "a");
    CHECK(message.head.headers.count("Late") == 0);
    CHECK(message.body == "hello world");
    CHECK(message.rest == "NEXT");
  }
}

TEST_CASE("an empty chunked body may come a byte at a time") {
  const Message message = read(chunked_post("0\r\n\r\nNEXT"), 1);
  CHECK(message.body.empty());
  CHECK(message.rest == "NEXT");
}

TEST_CASE("a request that two readers could take differently is refused") {
  const std::string text = GENERATE(
      post("Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n"),
      post("Transfer-Encoding: chunked\r\nContent-Length: 5\r\n\r\n0\r\n\r\n"),
      post("Content-Length: 1\r\nContent-Length: 2\r\n\r\nab"),
      post("Content-Length: 1, 1\r\n\r\na"), post("Content-Length: +1\r\n\r\na"),
      post("Content-Length: -1\r\n\r\n"), post("Content-Length:\r\n\r\n"),
      post("Content-Length: 18446744073709551617\r\n\r\na"), post("Content-Length : 1\r\n\r\na"),
      post("Transfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n"),
      post("Transfer-Encoding: identity\r\n\r\n"), post("Transfer-Encoding:\r\n\r\n"),
      post("Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n"),
      post("Host: b\r\n\r\n"), post("A: b\nContent-Length: 1\r\n\r\na"), post("A: b\rc\r\n\r\n"),
      chunked_post("x\r\n\r\n"), chunked_post("1\r\nabc\r\n0\r\n\r\n"),
      chunked_post("10000000000000001\r\na\r\n0\r\n\r\n"),
      std::string("POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n"),
      std::string("GET /a b HTTP/1.1\r\n\r\n"));
  CAPTURE(text);
  CHECK(refusal_of(text, 1) == 400);
  CHECK(refusal_of(text, 1000) == 400);
}

TEST_CASE("a request that is cut short anywhere is refused") {
  const std::string text =
      GENERATE(post("Content-Length: 2\r\n\r\nab"), chunked_post("2\r\nab\r\n0\r\n\r\n"));
  CHECK_FALSE(read("", 7).begun);
  for (std::size_t size = 1; size < text.size(); ++size) {
    CAPTURE(text, size);
    CHECK(refusal_of(text.substr(0, size), 7) == 400);
  }
}

TEST_CASE("a head may have 64 KiB and no more, in long lines or in short ones") {
  const std::size_t piece_size = GENERATE(1000U, 262144U);
  const std::size_t line_size = GENERATE(300U, 65000U);
  const auto head_of = [&](std::size_t size) {
    std::string text = post("");
    while (text.size() + line_size + 20 < size) {
      text.append("A: ").append(line_size - 5, 'a').append("\r\n");
    }
    return text + "B: " + std::string(size - text.size() - 7, 'b') + "\r\n\r\n";
  };
  CHECK(refusal_of(head_of(65536), piece_size) == 0);
  CHECK(refusal_of(head_of(65537), piece_size) == 431);
}

TEST_CASE("a head may have 256 fields and no more") {
  std::string text = "GET / HTTP/1.1\r\n";
  for (int count = 0; count < 256; ++count) text += "a:\r\n";
  CHECK(refusal_of(text + "\r\n", 100) == 0);
  CHECK(refusal_of(text + "a:\r\n\r\n", 100) == 431);
}

TEST_CASE("no line is kept without end") {
  const std::string start =
      GENERATE(std::string("GET /"), post("A: "), chunked_post("1;"), chunked_post("0\r\nLate: "));
  CHECK(refusal_of(start + std::string(100000, 'a'), 1000) == 431);
}

TEST_CASE("a method and a Connection header have bounds of their own") {
  std::string options = "Connection: a";
  for (int count = 1; count < 32; ++count) options += ",a";
  CHECK(refusal_of(post(options + "\r\n\r\n"), 1000) == 0);
  CHECK(refusal_of(post(options + ",a\r\n\r\n"), 1000) == 400);
  CHECK(refusal_of(std::string(32, 'A') + " / HTTP/1.1\r\n\r\n", 1000) == 0);
  CHECK(refusal_of(std::string(33, 'A') + " / HTTP/1.1\r\n\r\n", 1000) == 400);
}

TEST_CASE("a response without a length runs to the end of the connection") {
  const Message message = read("HTTP/1.1 200 Fine\r\n\r\nall of it", 3, Kind::response);
  CHECK(message.head.status == 200);
  CHECK(message.head.reason == "Fine");
  CHECK(message.body == "all of it");
  CHECK_FALSE(message.head.keep_alive);
}

TEST_CASE("some responses state a length and have no body") {
  const std::string rest = " x\r\nContent-Length: 4\r\n\r\nNEXT";
  for (const Message& message : {read("HTTP/1.1 200" + rest, 5, Kind::response_without_body),
                                 read("HTTP/1.1 304" + rest, 5, Kind::response)}) {
    CHECK(message.head.content_length == 4U);
    CHECK(message.head.keep_alive);
    CHECK(message.rest == "NEXT");
  }
}

TEST_CASE("a status below 100 is refused") {
  CHECK(refusal_of("HTTP/1.1 099 x\r\n\r\n", 1000, Kind::response) == 400);
}

}  // namespace
}  // namespace sandcell::net
