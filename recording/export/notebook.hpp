#pragma once

#include <string>

#include "recording/export/document.hpp"

namespace sandcell::recording {

// A Jupyter notebook in format 4.5, with the recorded output.
std::string to_notebook(const Document& document);

}  // namespace sandcell::recording
