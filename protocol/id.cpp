#include "protocol/id.hpp"

#include <nlohmann/json.hpp>

namespace sandcell::protocol {

std::optional<Id> Id::from(const nlohmann::json& value) {
  if (!value.is_string() && !value.is_number_integer()) return std::nullopt;
  return Id(value.dump());
}

}  // namespace sandcell::protocol
