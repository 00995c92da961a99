#pragma once

#include <string>

// The description of the keys, for people and for editors.
namespace sandcell::policy {

std::string settings_reference();  // Markdown.
std::string settings_schema();     // JSON Schema, draft 7.

}  // namespace sandcell::policy
