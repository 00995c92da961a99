#include "policy/environment.hpp"

#include "policy/config/trust/review.hpp"

namespace sandcell::policy {
namespace {

class VariableReview {
 public:
  explicit VariableReview(Review& review)
      : review_(review),
        with_(make_environment(review.with, review.context.environment).variables),
        without_(make_environment(review.without, review.context.environment).variables) {}

  // Whether the value from the launch gets in only because of the file.
  bool reveals(const std::string& name) const {
    return shows(with_, name) && !shows(without_, name);
  }

  // Another layer had put a value of its own, or the proxy, between this variable and the code.
  void unmasked(const std::string& name, const char* key) {
    if (!reveals(name)) return;
    review_.ask({.setting = key,
                 .value = "without " + name,
                 .effect = "sees this variable of yours",
                 .lower_key = key},
                true);
  }

 private:
  bool shows(const Environment& variables, const std::string& name) const {
    const Environment& launch = review_.context.environment;
    return launch.contains(name) && variables.contains(name) &&
           variables.at(name) == launch.at(name);
  }

  Review& review_;
  Environment with_;
  Environment without_;
};

}  // namespace

void review_environment(Review& review) {
  if (!review.with.hide_secrets) {
    review.ask({"sandbox.hide_secrets", "false", "reads your keys, tokens and passwords"},
               review.without.hide_secrets);
  }
  if (review.with.environment.inherit) {
    review.ask({"inherit_environment", "true", "sees your environment variables"},
               !review.without.environment.inherit);
  }
  VariableReview variables(review);
  if (const Node* mapping = review.project.tree.child("environment")) {
    for (const Node& entry : mapping->children) {
      if (!entry.is(Node::Kind::null)) continue;
      review.ask({"environment", entry.key, "sees this variable of yours"},
                 variables.reveals(entry.key));
    }
  }
  for (const auto& entry : review.without.environment.variables) {
    if (review.with.environment.variables.contains(entry.first)) continue;
    variables.unmasked(entry.first, "environment");
  }
  for (const CredentialSetting& credential : review.without.proxy.credentials) {
    variables.unmasked(credential.env, "sandbox.network.proxy.credentials");
  }
}

}  // namespace sandcell::policy
