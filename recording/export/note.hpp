#pragma once

#include <string>
#include <string_view>

namespace sandcell::recording {

// Keeps a note's emphasis, headings, lists, tables, code and web links. An image, which would be
// fetched unasked, becomes a link. All else becomes text: what knitr or Quarto would run, HTML,
// TeX, and whatever could reach into the blocks that follow. Parsers disagree on where a code span
// ends, so one is kept only if it would be harmless as prose.
std::string tame_note(std::string_view markdown);

// Code to be read, not run, even by knitr and Quarto, which look inside ordinary fences.
std::string listing(std::string_view language, std::string_view code);

}  // namespace sandcell::recording
