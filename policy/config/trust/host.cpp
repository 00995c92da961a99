#include <algorithm>
#include <array>

#include "policy/config/emit.hpp"
#include "policy/config/trust/requests.hpp"

namespace sandcell::policy {
namespace {

// A key that is in neither of these lists needs consent, so a new one starts out safe.
constexpr std::array confined{"version", "languages", "python", "r",
                              "startup", "tool",      "output", "checkpoints"};
constexpr std::array reviewed{"environment",          "inherit_environment",   "sandbox.profile",
                              "sandbox.tempdir",      "sandbox.filesystem",    "sandbox.network",
                              "sandbox.hide_secrets", "sandbox.publish_ports", "sandbox.limits"};

bool is_among(const auto& keys, const std::string& key) {
  return std::ranges::find(keys, key) != keys.end();
}

// At any depth, since the resolver and each custom tool have a sandbox of their own.
bool takes_secrets_or_drops_sandbox(const Node& node) {
  return (node.key == "credentials" && !node.children.empty()) ||
         (node.key == "if_unavailable" && node.text == "warn") ||
         std::ranges::any_of(node.children, takes_secrets_or_drops_sandbox);
}

bool limits_packages(const Node& node) {
  return (node.key == "resolution" && (node.text == "fixed" || node.text == "disabled")) ||
         std::ranges::any_of(node.children, limits_packages);
}

class Collector {
 public:
  explicit Collector(const ProjectLayer& project) : project_(project) {}

  std::vector<TrustRequest> collect() {
    for (const Node& node : project_.tree.children) visit(node.key, node);
    if (const Node* list = project_.tree.find("sandbox.network.proxy.credentials")) {
      for (const Node& entry : list->children) {
        add("sandbox.network.proxy.credentials", entry, "sends one of your secrets to a host",
            Need::always);
      }
    }
    return std::move(requests_);
  }

 private:
  void visit(const std::string& key, const Node& node) {
    if (key == "python" || key == "r") visit_language(node);
    if (is_among(confined, key) || is_among(reviewed, key)) return;
    if (key == "sandbox") {
      for (const Node& child : node.children) visit("sandbox." + child.key, child);
    } else if (key == "custom_tools") {
      for (const Node& tool : node.children) visit_tool(tool);
    } else if (key == "placements") {
      add_each(key, node, "runs a program outside the sandbox");
    } else if (key == "server") {
      add_each(key, node, "changes how the server treats its clients");
    } else if (key == "recording") {
      add_each(key, node, "changes what is recorded, or what is kept of all your recordings");
    } else if (key == "sandbox.devices") {
      for (const Node& device : node.children)
        add(key, device, "uses this device of your machine", Need::under_require_trust);
    } else if (key == "sandbox.if_unavailable") {
      if (node.text != "warn") return;
      add(key, node, "runs code with no sandbox if none can start", Need::always);
    } else {
      add(key, node, "changes what happens outside the code's sandbox", need_of(node));
    }
  }

  void visit_language(const Node& language) {
    const Node* lower = project_.tree_without.child(language.key);
    if (lower == nullptr || !limits_packages(*lower)) return;
    add(language.key, language, "may lift your limit on installing packages",
        Need::under_require_trust)
        .lower_key = language.key;
  }

  // A tool that another layer defines would lend its permissions to the project's code.
  void visit_tool(const Node& tool) {
    const std::string key = "custom_tools." + tool.key;
    const Node* others = project_.tree_without.child("custom_tools");
    if (others != nullptr && others->child(tool.key) != nullptr) {
      add(key, tool, "changes a tool that you defined", need_of(tool)).lower_key = "custom_tools";
    }
    if (const Node* sandbox = tool.child("sandbox"); sandbox && !sandbox->children.empty()) {
      add(key + ".sandbox", *sandbox, "sets that tool's permissions", need_of(*sandbox));
    }
  }

  static Need need_of(const Node& node) {
    return takes_secrets_or_drops_sandbox(node) ? Need::always : Need::under_require_trust;
  }

  void add_each(const std::string& key, const Node& node, const char* effect) {
    if (!node.is(Node::Kind::mapping)) add(key, node, "clears your own settings", Need::always);
    const std::string prefix = key + ".";
    for (const Node& child : node.children) add(prefix + child.key, child, effect, Need::always);
  }

  TrustRequest& add(const std::string& key, const Node& node, const char* effect, Need need) {
    return requests_.emplace_back(
        TrustRequest{key, to_inline_yaml(node), effect, need, node.source});
  }

  const ProjectLayer& project_;
  std::vector<TrustRequest> requests_;
};

}  // namespace

std::vector<TrustRequest> host_requests(const ProjectLayer& project) {
  return Collector(project).collect();
}

}  // namespace sandcell::policy
