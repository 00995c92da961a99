#include "runner/sandbox/protection/protection_watch.hpp"

#include <unistd.h>

#include <algorithm>
#include <exception>
#include <optional>
#include <utility>

#include "runner/sandbox/janitor.hpp"
#include "runner/sandbox/placeholders.hpp"
#include "runner/sandbox/protection/gate.hpp"
#include "runner/sandbox/protection/mount_helper.hpp"
#include "runner/sandbox/protection/name_watch.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;

// Editors and git remove a file and then create it again. A placeholder must not get in between.
constexpr auto time_to_come_back = std::chrono::milliseconds(20);
// A repair fails if the path changes under it, and is then tried again.
constexpr int max_failures_in_a_row = 50;

}  // namespace

class ProtectionWatch::State {
 public:
  State(const policy::Policy& policy, const Storage& storage, fs::path guest,
        std::function<void(std::string)> on_failure)
      : policy_(policy),
        storage_(storage),
        guest_(std::move(guest)),
        on_failure_(std::move(on_failure)) {
    survey();
    if (!policy_.enforced) return;
    hold_placeholders();
    gate_.emplace([this](os::Fd mounts) { on_arrival(std::move(mounts)); });
    if (std::ranges::none_of(plan_.mounts, &Mount::late)) gate_->open();
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  // Letting go of a mount namespace unmounts all that is in it, which blocks.
  ~State() {
    helper_.reset();
    if (!mounts_ && !placeholders_) return;
    clean_in_background([mounts = std::make_shared<os::Fd>(std::move(mounts_)),
                         placeholders = std::move(placeholders_)] { mounts->reset(); });
  }

  const LaunchPlan& plan() const { return plan_; }
  const std::optional<Gate>& gate() const { return gate_; }
  bool saw_change() { return saw_change_ || stale_ || (names_ && names_->has_changed()); }

 private:
  // Each name is watched before it is looked at, so no change can fall between the two.
  void survey() {
    storage_.restore();
    // The last watch lives on meanwhile, so the kernel keeps the directories that both need.
    const auto previous = std::move(names_);
    if (policy_.enforced) names_ = std::make_unique<NameWatch>([this] { on_change(); });
    plan_ = plan_launch(policy_, storage_.paths(), guest_, [this](const fs::path& path) {
      names_->add(path);
      return look_on_host(path);
    });
  }

  void hold_placeholders() {
    placeholders_ = std::make_shared<Placeholders>(plan_.placeholders);
    if (names_->has_changed()) survey();  // Making them was no change to repair.
    // One that went again before that second look would never be reported.
    stale_ = lacks_placeholder();
  }

  bool lacks_placeholder() const {
    return std::ranges::any_of(
        plan_.placeholders, [](const fs::path& path) { return ::access(path.c_str(), F_OK) != 0; });
  }

  void on_arrival(os::Fd mounts) {
    if (!mounts) return fail("cannot get hold of its mount namespace");
    mounts_ = std::move(mounts);
    if (std::exchange(stale_, false)) return on_change();
    if (!gate_->is_open()) attempt([this] { run_helper(); });
  }

  void on_change() {
    saw_change_ = true;
    stale_ = !mounts_ || helper_;
    if (stale_) return;
    attempt([this] {
      survey();
      if (!lacks_placeholder()) return repair();
      if (std::exchange(pausing_, true)) return;  // Further changes cannot put the repair off.
      pause_.after(time_to_come_back, [this] { after_pause(); });
    });
  }

  void after_pause() {
    pausing_ = false;
    attempt([this] {
      survey();
      repair();
    });
  }

  void repair() {
    pausing_ = false;
    pause_.cancel();
    hold_placeholders();
    run_helper();
  }

  void run_helper() {
    std::vector<Mount> mounts = plan_.mounts;
    // Once the late mounts have been made, they are like any other.
    for (Mount& mount : mounts) mount.late = mount.late && !gate_->is_open();
    helper_.emplace(mounts_, mounts, [this](const std::string& fault) { on_helper_done(fault); });
  }

  void on_helper_done(const std::string& fault) {
    helper_.reset();
    const bool changed = std::exchange(stale_, false) || names_->has_changed();
    if (fault.empty()) {
      failures_ = 0;
      gate_->open();
    } else if (!changed || ++failures_ > max_failures_in_a_row) {
      return fail(fault);
    }
    if (changed) on_change();
  }

  void attempt(const std::function<void()>& step) {
    try {
      step();
    } catch (const std::exception& error) {
      // After a change, the watch is about to call again.
      if (!names_ || !names_->has_changed() || ++failures_ > max_failures_in_a_row) {
        fail(error.what());
      }
    }
  }

  void fail(const std::string& cause) {
    pause_.cancel();
    names_.reset();
    gate_.reset();
    std::exchange(on_failure_, {})("its file rules could not be upheld: " + cause);
  }

  const policy::Policy& policy_;
  const Storage& storage_;
  fs::path guest_;
  std::function<void(std::string)> on_failure_;
  LaunchPlan plan_;  // For the host as it was last seen.
  std::shared_ptr<Placeholders> placeholders_;
  std::unique_ptr<NameWatch> names_;
  std::optional<Gate> gate_;
  os::Fd mounts_;  // The sandbox's mount namespace.
  std::optional<MountHelper> helper_;
  os::Timer pause_;
  bool pausing_ = false;
  bool stale_ = false;  // A change came when it could not be acted on.
  bool saw_change_ = false;
  int failures_ = 0;
};

ProtectionWatch::ProtectionWatch(const policy::Policy& policy, const Storage& storage,
                                 const fs::path& guest,
                                 std::function<void(std::string reason)> on_failure)
    : state_(std::make_unique<State>(policy, storage, guest, std::move(on_failure))) {}

ProtectionWatch::~ProtectionWatch() = default;

const LaunchPlan& ProtectionWatch::plan() const { return state_->plan(); }

bool ProtectionWatch::saw_change() { return state_->saw_change(); }

std::vector<int> ProtectionWatch::with_gate(std::vector<int> writable_files) const {
  if (const auto& gate = state_->gate()) writable_files.push_back(gate->guest_end());
  return writable_files;
}

}  // namespace sandcell::runner
