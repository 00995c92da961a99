#include "runner/refusals/mentions.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace sandcell::runner {
namespace {

using Phrase = std::string_view;

constexpr auto npos = std::string_view::npos;
constexpr std::size_t longest_literal = 1024;
constexpr std::size_t most_hosts = 8;

constexpr auto quote_pairs =
    std::to_array<std::pair<Phrase, Phrase>>({{"'", "'"}, {"\"", "\""}, {"‘", "’"}, {"“", "”"}});
constexpr auto after_a_path =
    std::to_array<Phrase>({":", ",", ")", " -> ", " to ", " for ", " does ", " failed", " ("});
constexpr auto before_a_bare_path =
    std::to_array<Phrase>({"cannot create ", "cannot open ", "Failed to open the file ", "open ",
                           "mkdir ", "dial unix "});
constexpr auto before_a_bare_host =
    std::to_array<Phrase>({"://", "resolve host: ", "connect to host ", "connect to "});
constexpr auto before_a_quoted_host = std::to_array<Phrase>(
    {"host=", "host = ", "resolve ", "onnection(", "connect((", "getaddrinfo(", "gethostbyname("});

// R does not escape a quote in a name, so the closing one is known only by what follows it.
std::size_t closing_quote(std::string_view line, std::size_t from, Phrase quote) {
  for (auto at = line.find(quote, from); at != npos; at = line.find(quote, at + 1)) {
    const std::string_view rest = line.substr(at + quote.size());
    if (rest.empty() || rest == "." ||
        std::ranges::any_of(after_a_path, [&](Phrase next) { return rest.starts_with(next); })) {
      return at;
    }
  }
  return npos;
}

std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && text.find_first_of("\\'\"", i + 1) == i + 1) ++i;
    plain += text[i];
  }
  return plain;
}

std::vector<std::string> quoted_in(std::string_view line) {
  std::vector<std::string> found;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::string_view before = line.substr(0, at);
    if (at > 0 && !before.ends_with(' ') && !before.ends_with(" b") && !before.ends_with('(')) {
      continue;
    }
    for (const auto& [opening, closing] : quote_pairs) {
      if (!line.substr(at).starts_with(opening)) continue;
      const std::size_t start = at + opening.size();
      at = closing_quote(line, start, closing);
      if (at == npos) return found;
      found.push_back(unescaped(line.substr(start, at - start)));
      break;
    }
  }
  return found;
}

// As in "cat: PATH: Permission denied".
std::optional<std::string> bare_path_before(std::string_view phrase, std::string_view line) {
  std::string_view text = line.substr(0, line.find(phrase));
  if (text.ends_with(": connect: ")) text.remove_suffix(Phrase("connect: ").size());
  if (!text.ends_with(": ")) return std::nullopt;
  text.remove_suffix(2);
  const std::size_t program_end = text.rfind(": ");
  if (program_end != npos) text.remove_prefix(program_end + 2);
  for (const Phrase verb : before_a_bare_path) {
    if (text.starts_with(verb)) return std::string(text.substr(verb.size()));
  }
  // A lone word there is the name of a program or an exception.
  if (program_end == npos && text.find('/') == npos) return std::nullopt;
  return std::string(text);
}

bool is_loopback(const policy::Host& host) {
  const std::string& text = host.text();
  return text == "localhost" || text == "::1" || text == "0.0.0.0" ||
         (host.kind() == policy::Host::Kind::ipv4 && text.starts_with("127."));
}

// The host that `text` starts with, without any user, password or port.
std::optional<policy::Host> leading_host(std::string_view text) {
  text = text.substr(0, longest_literal);
  text = text.substr(0, text.find_first_of("/?#'\" \n),;"));
  text.remove_prefix(text.rfind('@') + 1);
  if (auto whole = policy::Host::parse(text)) return whole;
  return policy::Host::parse(text.substr(0, text.rfind(':')));
}

void add_hosts_after(Phrase marker, bool quoted, std::string_view text,
                     std::vector<policy::Host>& hosts) {
  for (auto at = text.find(marker); at != npos && hosts.size() < most_hosts;
       at = text.find(marker, at + 1)) {
    std::string_view rest = text.substr(at + marker.size());
    if (quoted) {
      if (rest.starts_with('(')) rest.remove_prefix(1);
      if (!rest.starts_with('\'') && !rest.starts_with('"')) continue;
      rest.remove_prefix(1);
    }
    const auto host = leading_host(rest);
    if (!host || is_loopback(*host) || std::ranges::find(hosts, *host) != hosts.end()) continue;
    // Without a dot it is more likely a word of the sentence, as in "connect to server".
    if (host->text().find_first_of(".:") != std::string::npos) hosts.push_back(*host);
  }
}

}  // namespace

std::vector<std::string> paths_in(const Complaint& complaint) {
  std::string_view line = complaint.line;
  // R shows the call first, and its arguments are not all paths.
  if (const auto call_end = line.find(") : "); call_end != npos) line.remove_prefix(call_end + 4);
  std::vector<std::string> paths = quoted_in(line);
  std::erase_if(paths, [&](const std::string& text) {
    return text.empty() || text.find(complaint.phrase) != std::string::npos;
  });
  if (paths.empty()) {
    if (auto bare = bare_path_before(complaint.phrase, line)) paths.push_back(std::move(*bare));
  }
  // Of a copy's or a move's two paths, the second is the one that is written.
  if (complaint.symptom == Symptom::read_only) std::ranges::reverse(paths);
  return paths;
}

std::vector<std::string> literals_in(std::string_view code) {
  std::vector<std::string> found;
  for (auto at = code.find_first_of("'\""); at != npos; at = code.find_first_of("'\"", at + 1)) {
    const std::string_view rest = code.substr(at + 1, longest_literal);
    const std::size_t length = rest.substr(0, rest.find('\n')).find(code[at]);
    if (length == npos) continue;
    if (length > 0) found.emplace_back(rest.substr(0, length));
    at += length + 1;
  }
  std::ranges::reverse(found);
  return found;
}

std::vector<policy::Host> hosts_in(std::string_view text) {
  std::vector<policy::Host> hosts;
  for (const Phrase marker : before_a_bare_host) add_hosts_after(marker, false, text, hosts);
  for (const Phrase marker : before_a_quoted_host) add_hosts_after(marker, true, text, hosts);
  return hosts;
}

}  // namespace sandcell::runner
