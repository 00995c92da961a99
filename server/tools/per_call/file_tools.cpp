#include <climits>

#include "server/tools/per_call/builtin_tools.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;
using protocol::Json;

constexpr const char* path_description = "Relative to the workspace.";

std::string as_path(const Json& arguments, const std::string& name) {
  std::string path = as_word(arguments, name);
  if (path.size() >= PATH_MAX) throw std::runtime_error("`" + name + "` is too long for a path.");
  return path;
}

// See runner/guest/files/files.hpp.
runner::Command in_guest(const char* action, const std::string& path, std::size_t size) {
  return {{runner::guest_executable(), "files", action, path, std::to_string(size)}};
}

// Says whether there were bytes that are not UTF-8.
bool replace_invalid(std::string& text) {
  std::string valid = Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
  return std::exchange(text, std::move(valid)) != text;
}

runner::Outcome present_page(runner::CallResult result) {
  if (result.status == 1) return {std::move(result.output.parts), true};
  if (result.status != 0) return runner::report(std::move(result));
  const bool replaced = replace_invalid(result.data);
  runner::Outcome page{{runner::Printed{result.data}}};
  if (replaced) page.add_notice("bytes that are not UTF-8 are shown as \uFFFD");
  for (runner::Part& part : result.output.parts) {
    if (auto* remark = std::get_if<runner::Printed>(&part))
      page.add_notice(std::move(remark->text));
  }
  // A result loses its last newline, and a file's text must keep its own.
  if (page.parts.size() == 1 && result.data.ends_with('\n')) {
    page.parts.emplace_back(runner::Printed{"\n"});
  }
  return page;
}

ToolRecipe read_file(const Launch& launch) {
  const Json offset{{"type", "integer"},
                    {"minimum", 0},
                    {"maximum", std::int64_t{1} << 53},
                    {"description", "The byte to start at, for reading on after a cut."}};
  ToolRecipe recipe =
      builtin_recipe(launch, "read_file", "Read a text file in the workspace.",
                     {{"path", text_argument(path_description)}, {"offset", offset}}, {"path"},
                     WorkspaceAccess::read);
  recipe.command = [limit = launch.settings.output.max_bytes](const Json& arguments,
                                                              const fs::path&) {
    runner::Command command = in_guest("read", as_path(arguments, "path"), limit);
    command.arguments.push_back(std::to_string(arguments.value("offset", std::uint64_t{0})));
    return command;
  };
  return recipe;
}

ToolRecipe write_file(const Launch& launch) {
  ToolRecipe recipe = builtin_recipe(
      launch, "write_file",
      "Create or replace a file in the workspace, in one step. Creates its parent directories.",
      {{"path", text_argument(path_description)}, {"content", text_argument("All of its text.")}},
      {"path", "content"}, WorkspaceAccess::write);
  if (auto& annotations = recipe.definition.annotations) annotations->idempotent = true;
  recipe.command = [](const Json& arguments, const fs::path&) {
    return in_guest("write", as_path(arguments, "path"),
                    arguments.at("content").get_ref<const std::string&>().size());
  };
  recipe.input = [](const Json& arguments) { return arguments.at("content").get<std::string>(); };
  return recipe;
}

ToolRecipe list_files(const Launch& launch) {
  ToolRecipe recipe = builtin_recipe(
      launch, "list_files", "List one directory in the workspace. Directories end in a slash.",
      {{"subdir", text_argument("Relative to the workspace. By default, the workspace itself.")}},
      {}, WorkspaceAccess::read);
  recipe.command = [limit = launch.settings.output.max_bytes](const Json& arguments,
                                                              const fs::path&) {
    return in_guest("list", as_path(arguments, "subdir"), limit);
  };
  return recipe;
}

}  // namespace

std::vector<ToolRecipe> file_tools(const Launch& launch) {
  std::vector recipes{read_file(launch), write_file(launch), list_files(launch)};
  for (ToolRecipe& recipe : recipes) {
    recipe.max_data = launch.settings.output.max_bytes;
    recipe.present = present_page;
  }
  return recipes;
}

}  // namespace sandcell::server
