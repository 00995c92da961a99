#include "server/transport/http/access/token_file.hpp"

#include <openssl/crypto.h>
#include <openssl/evp.h>

#include <algorithm>
#include <cctype>
#include <sstream>
#include <stdexcept>

#include "net/openssl.hpp"

namespace sandcell::server {
namespace {

constexpr std::size_t shortest_token = 16;
constexpr std::size_t longest_token = 4096;
constexpr std::size_t longest_name = 40;  // Too short for most tokens, since names are logged.
constexpr std::size_t most_tokens = 1000;

std::array<unsigned char, 32> sha256(std::string_view text) {
  std::array<unsigned char, 32> digest{};
  net::require(
      EVP_Digest(text.data(), text.size(), digest.data(), nullptr, EVP_sha256(), nullptr) == 1,
      "cannot compute SHA-256");
  return digest;
}

[[noreturn]] void refuse(const std::string& source, const std::string& why) {
  throw std::runtime_error(source + ": " + why);
}

bool is_made_of(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(text, [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           punctuation.find(c) != std::string_view::npos;
  });
}

// RFC 6750's syntax. It also keeps `NAME=TOKEN` and `NAME,TOKEN` from passing as one token.
void check_secret(std::string_view secret, const std::string& source) {
  const std::string_view unpadded = secret.substr(0, secret.find_last_not_of('=') + 1);
  if (!is_made_of(unpadded, "-._~+/")) {
    refuse(source,
           "a token may hold only ASCII letters, digits and -._~+/, with = at its end. Use no "
           "quotes, and only spaces after a name");
  }
  if (unpadded.size() < shortest_token || secret.size() > longest_token) {
    refuse(source, "a token needs " + std::to_string(shortest_token) + " to " +
                       std::to_string(longest_token) +
                       " characters. Make one with `openssl rand -hex 32`");
  }
}

void check_name(const std::string& name, const std::string& source) {
  if (name.empty() || name.size() > longest_name || !is_made_of(name.substr(0, 1), "") ||
      !is_made_of(name, "-._@")) {
    refuse(source, "a name is up to " + std::to_string(longest_name) +
                       " ASCII letters, digits and -._@, and starts with a letter or digit");
  }
}

// Derived from the token, not from its line, so that it keeps its workspace when lines move.
std::string name_for(const std::string& secret) {
  constexpr std::string_view digits = "0123456789abcdef";
  const auto digest = sha256("the name of a sandcell token\n" + secret);
  std::string name = "token-";
  for (std::size_t i = 0; i < 10; ++i) name += digits[digest.at(i) % digits.size()];
  return name;
}

std::vector<std::string> words_before_comment(std::string_view line) {
  std::vector<std::string> words;
  std::istringstream stream{std::string(line)};
  for (std::string word; stream >> word && !word.starts_with('#');) words.push_back(word);
  return words;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return line;
}

void add(std::vector<Token>& tokens, Token token, const std::string& source) {
  for (const Token& earlier : tokens) {
    if (earlier.fingerprint == token.fingerprint) refuse(source, "an earlier line has this token");
    if (earlier.name == token.name) refuse(source, "an earlier line has this name");
  }
  if (tokens.size() == most_tokens)
    refuse(source, "more than " + std::to_string(most_tokens) + " tokens");
  tokens.push_back(std::move(token));
}

}  // namespace

Fingerprint::Fingerprint(std::string_view secret) : bytes_(sha256(secret)) {}

bool Fingerprint::operator==(const Fingerprint& other) const {
  return CRYPTO_memcmp(bytes_.data(), other.bytes_.data(), bytes_.size()) == 0;
}

Token make_token(std::string name, std::string_view secret, const std::string& source) {
  check_secret(secret, source);
  check_name(name, source);
  return {std::move(name), Fingerprint(secret)};
}

std::vector<Token> parse_token_file(std::string_view text, const std::string& source) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  if (text.find('\0') != std::string_view::npos)
    refuse(source, "this is UTF-16 or not text. Save it as UTF-8");

  std::vector<Token> tokens;
  for (int number = 1; !text.empty(); ++number) {
    const auto words = words_before_comment(take_line(text));
    if (words.empty()) continue;
    const std::string place = std::string(source).append(":").append(std::to_string(number));
    if (words.size() > 2)
      refuse(place, "expected `NAME TOKEN` or `TOKEN`. A comment starts with #");
    const std::string& secret = words.back();
    add(tokens, make_token(words.size() == 2 ? words.front() : name_for(secret), secret, place),
        place);
  }
  return tokens;
}

}  // namespace sandcell::server
