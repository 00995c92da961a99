#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

namespace sandcell::protocol {

// A request id or a progress token. We only compare it and send it back, so it is kept as JSON
// text, in which 1 and "1" differ.
class Id {
 public:
  // Nothing unless `value` is a string or an integer.
  static std::optional<Id> from(const nlohmann::json& value);

  const std::string& json() const { return json_; }
  bool operator==(const Id&) const = default;

 private:
  explicit Id(std::string json) : json_(std::move(json)) {}

  std::string json_;
};

}  // namespace sandcell::protocol
