#pragma once

#include <vector>

#include "server/tools/per_call/sandboxed_tool.hpp"

namespace sandcell::server {

// shell and python.
std::vector<ToolRecipe> code_tools(const Launch& launch);

// read_file, write_file and list_files.
std::vector<ToolRecipe> file_tools(const Launch& launch);

enum class WorkspaceAccess { none, read, write };

// The start of each of their recipes. `properties` are the schemas of the arguments.
ToolRecipe builtin_recipe(const Launch& launch, std::string name, std::string description,
                          protocol::Json properties, const std::vector<std::string>& required,
                          WorkspaceAccess access);

// The schema of a text argument.
protocol::Json text_argument(const char* description);

// An argument that becomes one of a command's, where a NUL would end it early. Throws if it has
// one.
std::string as_word(const protocol::Json& arguments, const std::string& name);

}  // namespace sandcell::server
