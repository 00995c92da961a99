#include "runner/output/text_cleaner.hpp"

#include <algorithm>
#include <utility>

namespace sandcell::runner {
namespace {

constexpr std::string_view replacement = "\xef\xbf\xbd";
constexpr std::size_t longest_redrawn_line = 65536;
constexpr std::size_t longest_escape = 4096;

bool is_plain(char byte) { return byte >= 0x20 && byte < 0x7f; }

// Rules out overlong forms, surrogates and values past U+10FFFF.
bool may_follow(unsigned char first, unsigned char second) {
  return !(first == 0xe0 && second < 0xa0) && !(first == 0xed && second > 0x9f) &&
         !(first == 0xf0 && second < 0x90) && !(first == 0xf4 && second > 0x8f);
}

}  // namespace

void TextCleaner::feed(std::string_view bytes, std::string& clean) {
  while (!bytes.empty()) {
    std::size_t count = 0;
    if (escape_ == Escape::none && character_.empty()) {
      count = static_cast<std::size_t>(std::ranges::find_if_not(bytes, is_plain) - bytes.begin());
    }
    if (count > 0) {
      put(bytes.substr(0, count));
    } else {
      take(static_cast<unsigned char>(bytes[count++]), clean);
    }
    bytes.remove_prefix(count);
    if (line_.size() > longest_redrawn_line) flush(clean);
  }
}

void TextCleaner::flush(std::string& clean) {
  clean += line_;
  line_.clear();
}

void TextCleaner::finish(std::string& clean) {
  if (!character_.empty()) put(replacement);
  flush(clean);
  *this = {};
}

void TextCleaner::take(unsigned char byte, std::string& clean) {
  if (!character_.empty() && continue_character(byte)) return;
  if (escape_ != Escape::none && take_escaped(byte)) return;
  if (byte >= 0x80) return begin_character(byte);
  const auto letter = static_cast<char>(byte);
  if (is_plain(letter) || letter == '\t') return put({&letter, 1});
  take_control(byte, clean);
}

void TextCleaner::take_control(unsigned char byte, std::string& clean) {
  if (byte == '\n') {
    flush(clean);
    clean += '\n';
    returned_ = false;
  } else if (byte == '\r') {
    returned_ = true;
  } else if (byte == '\b' && !returned_) {
    while (!line_.empty() && continues_character(line_.back())) line_.pop_back();
    if (!line_.empty()) line_.pop_back();
  } else if (byte == 0x1b) {
    escape_ = Escape::begun;
    escape_length_ = 0;
  }
}

// Returns false for a byte that is no part of the sequence. A newline always ends one, so that a
// stray escape cannot swallow the output.
bool TextCleaner::take_escaped(unsigned char byte) {
  const Escape state = std::exchange(escape_, Escape::none);
  if (byte == '\n' || byte == 0x1b || ++escape_length_ > longest_escape) return false;
  if (state == Escape::string) {
    if (byte != '\a') escape_ = state;
    return true;
  }
  if (!is_plain(static_cast<char>(byte))) return false;
  if (state == Escape::parameters) {
    if (byte < '@') escape_ = state;
  } else if (byte == '[') {
    escape_ = Escape::parameters;
  } else if (byte == ']' || byte == 'P' || byte == '_') {
    escape_ = Escape::string;
  } else if (byte < '0') {
    escape_ = state;
  }
  return true;
}

void TextCleaner::begin_character(unsigned char byte) {
  if (byte < 0xc2 || byte > 0xf4) return put(replacement);
  character_ = static_cast<char>(byte);
  character_length_ = 2U + (byte >= 0xe0 ? 1U : 0U) + (byte >= 0xf0 ? 1U : 0U);
}

bool TextCleaner::continue_character(unsigned char byte) {
  const bool fits =
      continues_character(static_cast<char>(byte)) &&
      (character_.size() > 1 || may_follow(static_cast<unsigned char>(character_[0]), byte));
  if (fits) character_ += static_cast<char>(byte);
  if (fits && character_.size() < character_length_) return true;
  put(fits ? character_ : replacement);
  character_.clear();
  return fits;
}

void TextCleaner::put(std::string_view text) {
  if (std::exchange(returned_, false)) line_.clear();
  line_ += text;
}

}  // namespace sandcell::runner
