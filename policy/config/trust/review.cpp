#include "policy/config/trust/review.hpp"

#include <algorithm>

namespace sandcell::policy {

const Node* Review::written(std::string_view dotted_key) const {
  const Node* node = &project.tree;
  while (node != nullptr && node->is(Node::Kind::mapping) && !dotted_key.empty()) {
    const std::string_view name = dotted_key.substr(0, dotted_key.find('.'));
    node = node->child(name);
    dotted_key.remove_prefix(std::min(name.size() + 1, dotted_key.size()));
  }
  return node == &project.tree ? nullptr : node;
}

void Review::ask(TrustRequest request, bool widens) {
  if (request.source.empty()) {
    const Node* node = written(request.setting);
    if (node == nullptr) return;
    request.source = node->source;
  }
  request.need = widens ? Need::under_require_trust : Need::over_stricter_layers;
  requests.push_back(std::move(request));
}

std::vector<TrustRequest> all_requests(const Configuration& configuration,
                                       const LaunchContext& context) {
  const ProjectLayer& project = configuration.project.value();
  Review review{project,
                configuration.tree,
                context,
                configuration.settings.sandbox,
                project.settings_without().sandbox,
                host_requests(project)};
  review_files(review);
  review_network(review);
  review_environment(review);
  review_limits(review);
  std::ranges::stable_sort(review.requests, {}, &TrustRequest::need);
  return std::move(review.requests);
}

}  // namespace sandcell::policy
