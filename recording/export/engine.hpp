#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "recording/export/document.hpp"

// The code that makes another program run a session's cells as the session did.
namespace sandcell::recording {

enum class Engine { ipython, irkernel, knitr };

struct Chunk {
  std::string language;
  std::string code;
};

// The name of the DBI connection that SQL uses under R.
inline constexpr std::string_view r_connection = ".duckdb";

// What has to run before the first cell.
std::vector<Chunk> setup(Engine engine, Languages used);

// What forgets the variables and tables of these languages.
std::vector<Chunk> clearing(Engine engine, Languages lost);

Chunk translate(Engine engine, const Step& step);

// The same code, as a string on one line for its interpreter to evaluate. Only knitr has SQL
// chunks.
Chunk on_one_line(const Chunk& chunk);

}  // namespace sandcell::recording
