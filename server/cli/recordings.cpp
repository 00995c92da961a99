#include <algorithm>
#include <array>
#include <ctime>
#include <fstream>
#include <iostream>
#include <set>

#include "policy/launch_context.hpp"
#include "policy/printable.hpp"
#include "recording/reader.hpp"
#include "recording/store.hpp"
#include "runner/output/text_cleaner.hpp"
#include "server/cli/commands.hpp"

namespace sandcell::server {
namespace {

using Row = std::array<std::string, 7>;

std::string local_time(recording::Time time) {
  const std::time_t seconds =
      std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
  std::tm parts{};
  ::localtime_r(&seconds, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M", &parts)};
}

struct Cells {
  int count = 0;
  std::string languages;
};

// Parses only the lines that can be cells, since plots make up most of a journal.
Cells count_cells(const std::filesystem::path& journal) {
  Cells cells;
  std::set<std::string> seen;
  std::ifstream file(journal);
  for (std::string line; std::getline(file, line);) {
    if (line.find(R"("cell")") == std::string::npos) continue;
    const auto entry = recording::decode(line);
    const auto* cell = entry ? std::get_if<recording::Cell>(&*entry) : nullptr;
    if (cell == nullptr || cell->number == 0) continue;
    ++cells.count;
    if (!seen.insert(cell->language).second) continue;
    cells.languages.append(cells.languages.empty() ? "" : ",").append(cell->language);
  }
  return cells;
}

Row describe(const recording::Stored& stored) {
  const recording::Header header = recording::Reader(stored.file).header();
  const Cells cells = count_cells(stored.file);
  const char* slash = header.token.empty() || header.session.empty() ? "" : "/";
  Row row{stored.id,
          local_time(header.time),
          std::to_string(cells.count),
          cells.languages,
          recording::is_live(stored) ? "live" : "ended",
          header.token + slash + header.session,
          (header.placement ? *header.placement + ":" : "") + header.directory};
  for (std::string& field : row) field = field.empty() ? "-" : policy::printable(field);
  return row;
}

std::size_t width_of(const std::string& text) {
  return text.size() -
         static_cast<std::size_t>(std::ranges::count_if(text, runner::continues_character));
}

void print_table(const std::vector<Row>& rows) {
  std::array<std::size_t, std::tuple_size_v<Row> - 1> widths{};  // The last is not padded.
  for (std::size_t column = 0; column < widths.size(); ++column) {
    for (const Row& row : rows) widths[column] = std::max(widths[column], width_of(row[column]));
  }
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      std::cout << row[column] << std::string(widths[column] - width_of(row[column]) + 2, ' ');
    }
    std::cout << row.back() << '\n';
  }
}

}  // namespace

int run(const ListRecordings& /*command*/, const policy::ConfigSources& /*sources*/) {
  const auto directory =
      recording::directory_in(policy::LaunchContext::capture().state_directory());
  std::vector<Row> rows{{"ID", "STARTED", "CELLS", "LANGUAGES", "STATE", "SESSION", "DIRECTORY"}};
  for (const recording::Stored& stored : recording::list(directory)) {
    try {
      rows.push_back(describe(stored));
    } catch (const std::runtime_error& error) {
      std::cerr << "sandcell: " << policy::printable(error.what()) << '\n';
    }
  }
  if (rows.size() > 1) {
    print_table(rows);
  } else {
    std::cout << "No recordings in " << policy::printable(directory.native())
              << ". A session is recorded from its first cell.\n";
  }
  return 0;
}

}  // namespace sandcell::server
