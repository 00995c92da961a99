#include "server/cli/clients/client_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "os/atomic_file.hpp"
#include "os/file.hpp"
#include "policy/paths.hpp"

namespace sandcell::server::clients {
namespace {

namespace fs = std::filesystem;

// Claude Code keeps its history in the same file, which grows to many megabytes.
constexpr std::size_t max_bytes = std::size_t{256} << 20;

Json::json_pointer pointer(const KeyPath& key) {
  Json::json_pointer result;
  for (const std::string& name : key) result.push_back(name);
  return result;
}

std::string dotted(const KeyPath& key) {
  std::string text;
  for (const std::string& name : key) text.append(text.empty() ? "" : ".").append(name);
  return text;
}

// In TOML, a table that was only implied goes with its last key.
void drop_empty_parents(Json& tree, const KeyPath& key) {
  for (auto at = pointer(key).parent_pointer(); !at.empty(); at.pop_back()) {
    if (tree.contains(at) && tree[at] == Json::object()) tree[at.parent_pointer()].erase(at.back());
  }
}

}  // namespace

ClientFile::ClientFile(Location location)
    : location_(std::move(location)),
      syntax_(location_.path.extension() == ".toml" ? &toml_syntax : &json_syntax) {
  load();
  try {
    tree_ = syntax_->parse(text_);
  } catch (const std::exception& error) {
    fail(error.what());
  }
}

void ClientFile::load() {
  const policy::ResolvedPath target = policy::resolve(path());
  if (location_.project && !policy::is_within(target.path, *location_.project)) {
    fail("a link leads out of the project, to " + target.path.string());
  }
  if (target.exists && !fs::is_regular_file(target.path)) fail("it is not a regular file");
  auto text = os::read_file(path(), max_bytes + 1);
  if (!text && errno != ENOENT) fail(std::strerror(errno));
  text_ = std::move(text).value_or("");
  if (text_.size() > max_bytes) fail("it is larger than 256 MiB");
  if (text_.find('\0') != std::string::npos) fail("it is not UTF-8 text");
}

Json ClientFile::get(const KeyPath& key) const {
  const Json* node = &tree_;
  KeyPath walked;
  for (const std::string& name : key) {
    if (!node->is_object()) fail(dotted(walked) + " should hold keys and values");
    if (!node->contains(name)) return nullptr;
    node = &node->at(name);
    walked.push_back(name);
  }
  return *node;
}

void ClientFile::set(const KeyPath& key, const Json& value) {
  if (get(key) == value) return;
  Json expected = tree_;
  expected[pointer(key)] = value;
  adopt(syntax_->set(text_, key, value), std::move(expected), key);
  changes_.push_back("set " + dotted(key) + " = " + value.dump());
}

void ClientFile::set_at_least(const KeyPath& key, int least) {
  const Json present = get(key);
  if (!present.is_number() || present < least) set(key, least);
}

void ClientFile::erase(const KeyPath& key) {
  if (get(key).is_null()) return;
  Json expected = tree_;
  expected[pointer(key).parent_pointer()].erase(key.back());
  adopt(syntax_->erase(text_, key), std::move(expected), key);
  changes_.push_back("remove " + dotted(key));
}

void ClientFile::add_to_list(const KeyPath& key, const std::vector<std::string>& elements) {
  const Json list = get(key);
  if (list.is_null()) return set(key, elements);
  if (!list.is_array()) fail(dotted(key) + " should be a list");
  Json added = Json::array();
  for (const Json element : elements) {
    if (std::find(list.begin(), list.end(), element) != list.end()) continue;
    Json expected = tree_;
    expected[pointer(key)].push_back(element);
    adopt(syntax_->append(text_, key, element), std::move(expected), key);
    added.push_back(element);
  }
  if (!added.empty()) changes_.push_back("add " + added.dump() + " to " + dotted(key));
}

void ClientFile::remove_from_list(const KeyPath& key, const std::string& element) {
  const Json list = get(key);
  if (!list.is_array()) return;
  for (std::size_t index = list.size(); index-- > 0;) {
    if (list[index] != element) continue;
    KeyPath at = key;
    at.push_back(std::to_string(index));
    Json expected = tree_;
    expected[pointer(key)].erase(index);
    adopt(syntax_->erase(text_, at), std::move(expected), key);
    changes_.push_back("remove " + list[index].dump() + " from " + dotted(key));
    if (get(key).empty()) erase(key);
  }
}

void ClientFile::save() const {
  // A user's file may come to hold their credentials.
  os::replace_file(path(), text_, location_.project ? 0666 : 0600);
}

void ClientFile::fail(const std::string& reason) const {
  throw std::runtime_error(path().string() + ": " + reason);
}

void ClientFile::adopt(std::string text, Json expected, const KeyPath& key) {
  if (::access(path().c_str(), W_OK) != 0 && errno != ENOENT) fail(std::strerror(errno));
  const std::string refusal = dotted(key) + " is written in a way that cannot be edited safely";
  Json tree;
  try {
    tree = syntax_->parse(text);
  } catch (const std::exception&) {
    fail(refusal);
  }
  Json found = tree;
  drop_empty_parents(found, key);
  drop_empty_parents(expected, key);
  if (found != expected) fail(refusal);
  text_ = std::move(text);
  tree_ = std::move(tree);
}

}  // namespace sandcell::server::clients
