#pragma once

#include <string>

#include "recording/export/document.hpp"

namespace sandcell::recording {

// A Quarto document. It holds no output, since rendering makes that again.
std::string to_quarto(const Document& document);

}  // namespace sandcell::recording
