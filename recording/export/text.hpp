#pragma once

#include <string>
#include <string_view>
#include <vector>

// Ways to keep untrusted UTF-8 in its place.
namespace sandcell::recording {

// Writes what could steer a terminal or reorder a line as \uXXXX, which JSON, R and Python strings
// all read back. Newlines and tabs stay.
std::string visible(std::string_view text);

// One line that Markdown shows letter for letter, after words of our own or inside an HTML element.
std::string literal(std::string_view text);

// A Markdown block whose fence is longer than any in the text.
std::string fenced(std::string_view info, std::string_view text);

std::string replaced(std::string_view text, std::string_view from, std::string_view to);
std::string_view trimmed(std::string_view text);
bool contains(std::string_view text, std::string_view part);

// Each with its newline, if it has one.
std::vector<std::string_view> lines_of(std::string_view text);

}  // namespace sandcell::recording
