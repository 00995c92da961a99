#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace sandcell::server {

// A secret's SHA-256. Its fixed size lets a comparison take the same time for every guess.
class Fingerprint {
 public:
  explicit Fingerprint(std::string_view secret);

  bool operator==(const Fingerprint& other) const;  // In constant time.

 private:
  std::array<unsigned char, 32> bytes_{};
};

struct Token {
  std::string name;  // Safe as a directory name and in a log line.
  Fingerprint fingerprint;

  bool operator==(const Token&) const = default;
};

// Both throw std::runtime_error, which starts with `source` and quotes nothing from the input: on
// a mistyped line, any word may be the secret.
Token make_token(std::string name, std::string_view secret, const std::string& source);

// One `NAME TOKEN` or `TOKEN` a line. Names are unique, and so are tokens.
std::vector<Token> parse_token_file(std::string_view text, const std::string& source);

}  // namespace sandcell::server
