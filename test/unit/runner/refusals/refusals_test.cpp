#include "runner/refusals/refusals.hpp"

#include "catch.hpp"

namespace sandcell::runner {
namespace {

// A read-only host, none of whose paths exist.
struct Scene {
  Scene() {
    rules.working_directory = "/no/project";
    rules.files = policy::FileRules(
        {"/", policy::Access::read, {"sandbox.profile", ""}, policy::Rank::built_in});
  }

  // What the notice says was refused, or "".
  std::string refused(std::string_view output, std::string_view code = "") {
    refusals.begin_cell(code);
    refusals.on_printed(output);
    const auto notices = refusals.take_notices(true);
    if (notices.empty()) return "";
    const std::string text = notices.front().substr(std::string_view("sandbox: ").size());
    return text.substr(0, text.find(" was refused"));
  }

  policy::Explanation connection(const std::string& host) const {
    return policy::explain_connection(rules, policy::Host::parse(host));
  }

  policy::Policy rules;
  StoragePaths storage{"/no/tmp", "/no/home", "/no/results", "/no/runtime"};
  Refusals refusals{rules, storage, [] { return std::nullopt; }};
};

constexpr const char* failed_write = "OSError: [Errno 30] Read-only file system: 'out.csv'\n";

TEST_CASE("the host is taken from the wording of common clients") {
  for (const char* line :
       {"curl: (6) Could not resolve host: a.example",
        "  URL 'https://u:pw@a.example:8443/x': status was 'Couldn't resolve host name'",
        "HTTPSConnectionPool(host='a.example', port=443): Temporary failure in name resolution",
        "curl: (7) Failed to connect to a.example port 80 after 0 ms: Couldn't connect to "
        "server"}) {
    CHECK(Scene().refused(line) == "connecting to a.example");
  }
}

TEST_CASE("a host comes from the code only if the code has just one") {
  const char* line = "socket.gaierror: [Errno -3] Temporary failure in name resolution";
  CHECK(Scene().refused(line, "urlopen('https://a.example/x')") == "connecting to a.example");
  CHECK(Scene().refused(line, "f('http://a.example', 'http://b.example')") == "network access");
}

TEST_CASE("a closed port on the sandbox's own loopback is no refusal") {
  CHECK(
      Scene().refused("Failed to connect to 127.0.0.1 port 1: Couldn't connect to server").empty());
}

TEST_CASE("a refusal is found at either end of a flood, however the output is cut") {
  const std::string flood = std::string(1 << 20, 'x') + "\n";
  for (const std::string& output : {failed_write + flood, flood + failed_write}) {
    for (const std::size_t size : {7U, 20'000U, 1U << 21U}) {
      Scene scene;
      for (std::size_t at = 0; at < output.size(); at += size) {
        scene.refusals.on_printed(std::string_view(output).substr(at, size));
      }
      CHECK(scene.refused("") == "writing ./out.csv");
    }
  }
}

TEST_CASE("half a line waits for its other half") {
  Scene scene;
  scene.refusals.on_printed("OSError: [Errno 30] Read-only file system: 'dogs'");
  CHECK(scene.refusals.take_notices(false).empty());
  CHECK(scene.refused(" dinner'\n") == "writing ./dogs' dinner");
}

TEST_CASE("a reported refusal is told once a cell, even while the cell runs") {
  Scene scene;
  scene.refusals.report(scene.connection("a.example"));
  scene.refusals.report(scene.connection("a.example"));
  CHECK(scene.refusals.take_notices(false).size() == 1);
  scene.refusals.on_printed("curl: (6) Could not resolve host: a.example\n");
  CHECK(scene.refusals.take_notices(true).empty());
  scene.refusals.begin_cell("");
  scene.refusals.report(scene.connection("a.example"));
  CHECK(scene.refusals.take_notices(true).size() == 1);
}

TEST_CASE("a flood of reported refusals gives a few notices") {
  Scene scene;
  for (int i = 0; i < 1000; ++i) scene.refusals.report(scene.connection("h" + std::to_string(i)));
  CHECK(scene.refusals.take_notices(false).size() == 4);
}

}  // namespace
}  // namespace sandcell::runner
