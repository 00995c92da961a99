#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "catch.hpp"
#include "runner/wire/channel.hpp"
#include "runner/wire/codec.hpp"

namespace sandcell::wire {
namespace {

std::vector<Message> samples() {
  return {Setup{"/project", 1024,
                Confinement{{"/dev", "/a b"}, {"/dev/shm"}, false, 4, 8080, true, {"/run/a"}}},
          Setup{"/", 1},
          Spawn{7, {"sh", "", std::string("\0\xff", 2)}, {"A=b"}},
          Signal{7, 2},
          Adopt{7, 12},
          Descriptors{},
          Ready{},
          MakeSocket{2, 1},
          SocketMade{24},
          JobEnded{7, 256, 2}};
}

}  // namespace

TEST_CASE("every guest message survives encoding") {
  for (const Message& message : samples()) CHECK(decode(encode(message)) == message);
}

TEST_CASE("a guest message with bytes missing or to spare is refused") {
  for (const Message& message : samples()) {
    const std::string bytes = encode(message);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      CHECK_THROWS_AS(decode(bytes.substr(0, size)), Malformed);
    }
    CHECK_THROWS_AS(decode(bytes + "x"), Malformed);
  }
}

TEST_CASE("a guest message of an unknown kind or with a false count is refused") {
  CHECK_THROWS_AS(decode("\xff\xff\xff\xff"), Malformed);
  CHECK_THROWS_AS(decode(encode(Spawn{}).replace(8, 4, "\xff\xff\xff\xff")), Malformed);
}

TEST_CASE("a message of any size arrives with its descriptors in order") {
  const std::size_t size = GENERATE(0, 16'000, 17'000, 4'000'000);
  const auto [sender, receiver] = os::make_socket_pair(SOCK_SEQPACKET);
  const os::Pipe pipe = os::make_pipe();
  const Message message = Spawn{1, {std::string(size, 'x')}, {}};
  Packet(message, {pipe.write.get(), pipe.read.get()}).send(sender.get());

  const Received received = receive(receiver.get()).value_or(Received{});
  CHECK(received.message == message);
  REQUIRE(received.descriptors.size() == 2);
  CHECK((fcntl(received.descriptors[0].get(), F_GETFL) & O_ACCMODE) == O_WRONLY);
  CHECK(fcntl(received.descriptors[1].get(), F_GETFD) == FD_CLOEXEC);
}

TEST_CASE("a message over the limit is refused before it is sent") {
  CHECK_THROWS_AS(Packet(Spawn{1, {std::string(max_message_bytes, 'x')}, {}}), std::length_error);
}

TEST_CASE("an oversized packet, or one without its file, is refused") {
  const std::string bytes = GENERATE(std::string(20'000, '\0'), std::string("F"));
  const auto [sender, receiver] = os::make_socket_pair(SOCK_SEQPACKET);
  os::write_all(sender.get(), bytes);
  CHECK_THROWS_AS(receive(receiver.get()), Malformed);
}

TEST_CASE("a full socket and a closed one are told apart") {
  auto [sender, receiver] = os::make_socket_pair(SOCK_SEQPACKET | SOCK_NONBLOCK);
  const Packet packet(Ready{});
  while (packet.send(sender.get()) == Packet::Outcome::sent) {
  }
  CHECK(packet.send(sender.get()) == Packet::Outcome::would_block);
  receiver.reset();
  CHECK(packet.send(sender.get()) == Packet::Outcome::closed);
  CHECK_FALSE(receive(sender.get()).has_value());
}

}  // namespace sandcell::wire
