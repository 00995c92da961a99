#include "runner/call/spare.hpp"

#include <sys/stat.h>

namespace sandcell::runner {

constexpr std::chrono::minutes shelf_life{1};

void Spare::keep(std::shared_ptr<Call> call) {
  started_with_ = fingerprint(call->policy());
  call_ = std::move(call);
  expiry_.after(shelf_life, [this] { drop(); });
}

void Spare::drop() {
  expiry_.cancel();
  call_.reset();
}

std::shared_ptr<Call> Spare::take(const policy::Policy& policy) {
  const bool fits = call_ && !call_->ended() && fingerprint(policy) == started_with_;
  auto call = fits ? call_ : nullptr;
  drop();
  return call;
}

// The rest of a policy comes from settings, which do not change while the server runs.
Spare::Fingerprint Spare::fingerprint(const policy::Policy& policy) {
  std::vector<Mounted> mounts;
  for (const policy::FileRule& rule : policy.files.list()) {
    struct stat status{};
    ::lstat(rule.path.c_str(), &status);  // Zeros stand for an absent path.
    mounts.emplace_back(rule.path, rule.access, status.st_dev, status.st_ino);
  }
  std::vector<Linked> links;
  links.reserve(policy.links.size());
  for (const policy::Link& link : policy.links) links.emplace_back(link.path, link.target);
  return {std::move(mounts), std::move(links), policy.network};
}

}  // namespace sandcell::runner
