#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sandcell::runner {

// Turns what a program writes to a terminal into the text that a person would read there: valid
// UTF-8 with no escape sequences, and only the last state of a line that is drawn again and again.
// The input may be split anywhere.
class TextCleaner {
 public:
  // Appends the lines that `bytes` complete to `clean`.
  void feed(std::string_view bytes, std::string& clean);

  // Appends the unfinished line, such as a prompt.
  void flush(std::string& clean);

  // As flush(), when no more input will complete a character or an escape sequence.
  void finish(std::string& clean);

 private:
  enum class Escape { none, begun, parameters, string };

  void take(unsigned char byte, std::string& clean);
  void take_control(unsigned char byte, std::string& clean);
  bool take_escaped(unsigned char byte);
  void begin_character(unsigned char byte);
  bool continue_character(unsigned char byte);
  void put(std::string_view text);

  std::string line_;
  bool returned_ = false;  // After a carriage return, the next text replaces the line.
  Escape escape_ = Escape::none;
  std::size_t escape_length_ = 0;
  std::string character_;
  std::size_t character_length_ = 0;
};

// Whether a byte of UTF-8 is not the first of its character.
inline bool continues_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U;
}

}  // namespace sandcell::runner
