#include <algorithm>
#include <array>
#include <charconv>
#include <iostream>

#include "os/loop/log.hpp"
#include "os/random.hpp"
#include "policy/launch_context.hpp"
#include "recording/store.hpp"
#include "server/cli/commands.hpp"
#include "server/transport/http/access/site.hpp"
#include "server/transport/http/access/token_file.hpp"
#include "server/viewer/journals.hpp"
#include "server/viewer/page.hpp"

namespace sandcell::server {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;

constexpr std::string_view plain_text = "text/plain; charset=utf-8";
constexpr std::array media_types{
    Pair{".html", "text/html; charset=utf-8"},
    Pair{".css", "text/css; charset=utf-8"},
    Pair{".js", "text/javascript; charset=utf-8"},
    Pair{".svg", "image/svg+xml"},
};

// The page shows what untrusted code wrote. Should it ever take that for markup, the browser still
// parses none (trusted types), runs none and fetches nothing from elsewhere.
constexpr std::array protective_headers{
    Pair{"Content-Security-Policy",
         "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
         "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
         "require-trusted-types-for 'script'; trusted-types 'none'"},
    Pair{"Cache-Control", "no-store"},
    Pair{"Cross-Origin-Opener-Policy", "same-origin"},
    Pair{"Cross-Origin-Resource-Policy", "same-origin"},
    Pair{"Referrer-Policy", "no-referrer"},
    Pair{"X-Content-Type-Options", "nosniff"},
};

void protect(Peer& peer) {
  for (const auto& [name, value] : protective_headers) peer.set_header(name, value);
}

os::Task<> send_page_file(Peer& peer, std::string_view path) {
  if (path == "/") path = "/index.html";
  for (const runner::EmbeddedFile& file : page_files()) {
    if (path != std::string("/").append(file.name)) continue;
    for (const auto& [ending, type] : media_types) {
      if (path.ends_with(ending)) return peer.respond(200, type, file.text);
    }
  }
  throw net::BadMessage("There is no such page.", 404);
}

std::uint64_t entries_to_skip(std::string_view query) {
  constexpr std::string_view name = "?skip=";
  std::uint64_t count = 0;
  if (query.empty()) return count;
  if (query.starts_with(name)) {
    const auto [end, error] = std::from_chars(query.begin() + name.size(), query.end(), count);
    if (error == std::errc() && end == query.end()) return count;
  }
  throw net::BadMessage("The only parameter is skip, a number of entries.");
}

class Viewer {
 public:
  Viewer(std::filesystem::path directory, const std::string& token, os::Fd listener)
      : journals_(std::move(directory)),
        authorization_("Bearer " + token),
        acceptor_(std::move(listener), [this](os::Fd socket) {
          os::detach(serve(std::make_shared<Peer>(std::move(socket))));
        }) {}

 private:
  os::Task<> serve(std::shared_ptr<Peer> peer) {
    try {
      for (bool more = true; more;) more = co_await serve_request(*peer);
    } catch (const net::Broken&) {  // NOLINT(bugprone-empty-catch): tabs come and go.
    } catch (const std::exception& error) {
      os::log_error(std::string("a request failed: ") + error.what());
    }
    peer->close();
  }

  os::Task<bool> serve_request(Peer& peer) {
    std::optional<net::BadMessage> refusal;
    try {
      const bool more = co_await peer.next_request();
      if (!more) co_return false;
      protect(peer);
      co_await route(peer);
    } catch (const net::BadMessage& error) {
      refusal = error;
    }
    if (refusal) co_await peer.respond(refusal->status(), plain_text, refusal->what());
    co_return true;
  }

  os::Task<> route(Peer& peer) {
    if (site_refusal({}, peer.header("Host"), peer.header("Origin"))) {
      throw net::BadMessage("The viewer answers only to 127.0.0.1 and localhost.", 403);
    }
    if (peer.head().method != "GET" || peer.head().has_body) {
      peer.set_header("Allow", "GET");
      throw net::BadMessage("The viewer takes only GET, without a body.", 405);
    }
    const std::string_view target = peer.head().target;
    const std::string_view path = target.substr(0, target.find('?'));

    // The page itself holds no secret, and must load before it can present the token.
    constexpr std::string_view prefix = "/recordings/";
    if (!path.starts_with(prefix)) return send_page_file(peer, path);
    require_token(peer);
    if (path == prefix) return peer.respond(200, "application/json", journals_.list());
    return journals_.follow(peer, std::string(path.substr(prefix.size())),
                            entries_to_skip(target.substr(path.size())));
  }

  // A header, not a cookie: browsers share those among all ports, a sandbox's published ones too.
  void require_token(Peer& peer) const {
    if (Fingerprint(peer.header("Authorization")) == authorization_) return;
    peer.set_header("WWW-Authenticate", "Bearer");
    throw net::BadMessage(
        "Open the whole address that `sandcell view` printed. Each run has its own.", 401);
  }

  Journals journals_;
  Fingerprint authorization_;
  net::Acceptor acceptor_;
};

os::Fd listen_on_loopback(std::uint16_t port) {
  try {
    return net::listen_on(net::Address::of("127.0.0.1", port));
  } catch (const std::system_error& error) {
    if (port == 0) throw;
    throw std::runtime_error(std::string(error.what()) + ". Leave out --port to get a free one");
  }
}

}  // namespace

// It only reads, so a signal may simply end it.
int run(const ViewRecordings& command, const policy::ConfigSources& /*sources*/) {
  const auto directory =
      recording::directory_in(policy::LaunchContext::capture().state_directory());
  const std::string token = os::random_hex(24);
  // Browsers send a URL's fragment to nobody.
  std::string fragment = "#token=" + token;
  if (!command.id.empty()) fragment += "&id=" + recording::find(directory, command.id).id;

  os::Fd listener = listen_on_loopback(command.port);
  const std::string address = net::Address::bound_to(listener.get()).text();
  Viewer viewer(directory, token, std::move(listener));
  std::cerr << "Open this address in a browser. It works until you press Ctrl-C.\n";
  std::cout << "http://" << address << "/" << fragment << '\n' << std::flush;
  os::run_loop();
  return 0;
}

}  // namespace sandcell::server
