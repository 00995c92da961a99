#include <unistd.h>

#include <cctype>
#include <fstream>
#include <iostream>

#include "os/atomic_file.hpp"
#include "policy/launch_context.hpp"
#include "policy/percent_encoding.hpp"
#include "policy/printable.hpp"
#include "protocol/base64.hpp"
#include "recording/export/markdown.hpp"
#include "recording/export/notebook.hpp"
#include "recording/export/quarto.hpp"
#include "recording/store.hpp"
#include "server/cli/commands.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;
using Format = ExportRecording::Format;

Format format_of(const fs::path& file) {
  if (file.extension() == ".ipynb") return Format::ipynb;
  return file.extension() == ".qmd" ? Format::qmd : Format::md;
}

// The agent may write in the project, and could aim a link there at any file of the user's.
void refuse_link(const fs::path& path) {
  if (!fs::is_symlink(path)) return;
  throw std::runtime_error(policy::printable(path.native()) +
                           " is a symbolic link, which export does not follow. Remove it, or give "
                           "-o another name.");
}

void check_target(const fs::path& file, const fs::path& recordings) {
  refuse_link(file);
  const std::string name = policy::printable(file.native());
  if (!file.has_filename() || (fs::exists(file) && !fs::is_regular_file(file))) {
    throw std::runtime_error("\"" + name + "\" is not a file. Give -o the name of one.");
  }
  std::error_code absent;
  if (fs::equivalent(fs::absolute(file).parent_path(), recordings, absent)) {
    throw std::runtime_error(name + " is among the recordings. Give -o another directory.");
  }
}

void write_file(const fs::path& file, std::string_view contents) {
  os::replace_file(file, contents, 0666, os::Links::refuse);
}

std::string as_address(const fs::path& path) {
  std::string address;
  for (const char letter : path.native()) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isalnum(byte) != 0 || std::string_view("/._-").find(letter) != std::string::npos) {
      address += letter;
    } else {
      address += policy::percent_escape(byte);
    }
  }
  return address;
}

// The id is in each name, so that no plot of another recording's export is replaced.
recording::PlotAddress plots_beside(const fs::path& file, const std::string& id) {
  return [file, id, count = 0](const recording::Plot& plot) mutable {
    const fs::path folder = file.stem().string() + "_files";
    const fs::path name = folder / (id + "-" + std::to_string(++count) + ".png");
    refuse_link(file.parent_path() / folder);
    refuse_link(file.parent_path() / name);
    write_file(file.parent_path() / name, protocol::decode_base64(plot.png_base64));
    return as_address(name);
  };
}

bool ends_mid_line(const recording::Stored& stored) {
  std::ifstream file(stored.file);
  return !recording::is_live(stored) && file.seekg(-1, std::ios::end) && file.get() != '\n';
}

recording::Document load(const recording::Stored& stored) {
  recording::Reader reader(stored.file);
  recording::Document document = recording::read_document(stored.id, reader);
  if (const std::size_t torn = reader.skipped() + (ends_mid_line(stored) ? 1 : 0)) {
    std::cerr << "sandcell: warning: left out " << torn << (torn == 1 ? " line" : " lines")
              << " of " << policy::printable(stored.file.native())
              << " that could not be read. Cells or output may be missing.\n";
  }
  return document;
}

}  // namespace

int run(const ExportRecording& command, const policy::ConfigSources& /*sources*/) {
  const fs::path recordings =
      recording::directory_in(policy::LaunchContext::capture().state_directory());
  const fs::path file = command.file.value_or("-");
  const bool to_stdout = file == "-";
  if (!to_stdout) check_target(file, recordings);
  const recording::Document document = load(recording::find(recordings, command.id));

  std::string text;
  switch (command.format.value_or(format_of(file))) {
    case Format::ipynb:
      text = to_notebook(document);
      if (document.languages.r && document.languages.python) {
        std::cerr << "sandcell: this notebook needs rpy2 to run its R cells again, and has no "
                     "r.name or py$name. With --format qmd both work.\n";
      }
      break;
    case Format::qmd:
      text = to_quarto(document);
      break;
    case Format::md:
      text = to_markdown(document, to_stdout ? recording::PlotAddress(recording::data_uri)
                                             : plots_beside(file, document.id));
      break;
  }
  if (to_stdout) {
    os::write_all(STDOUT_FILENO, text);
  } else {
    write_file(file, text);
    std::cout << "Wrote " << policy::printable(file.native()) << " from the recording "
              << policy::printable(document.id) << "\n";
  }
  return 0;
}

}  // namespace sandcell::server
