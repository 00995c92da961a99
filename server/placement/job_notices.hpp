#pragma once

#include <string>

namespace sandcell::server {

// What a placed session tells the model about its job. See docs/send.md.
class JobNotices {
 public:
  explicit JobNotices(const std::string& placement) : where_("placement \"" + placement + "\"") {}

  std::string waiting(const std::string& why) const {
    return "running: waiting for " + where_ + " (" + why +
           "). Call again with no code to wait, or send control \"interrupt\"";
  }
  std::string busy() const {
    return "busy: an earlier cell is waiting for " + where_ +
           ". Nothing ran. Call with no code to wait for it, or cancel it with control "
           "\"interrupt\"";
  }
  std::string cancelled() const {
    return "interrupted: the job on " + where_ + " was cancelled before it started. Nothing ran";
  }
  std::string not_started(const std::string& cause) const {
    return "worker died: " + where_ + " could not start, as " + cause + ". Nothing ran";
  }
  std::string lost(const std::string& cause) const {
    return "worker died: the job on " + where_ + " ended, as " + cause +
           ". The next cell starts a new job, without the variables and requirements";
  }

 private:
  std::string where_;
};

}  // namespace sandcell::server
