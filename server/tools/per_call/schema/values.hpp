#pragma once

#include <optional>
#include <string>

#include "server/tools/per_call/schema/rule.hpp"

// What a rule asks of a value itself, apart from its parts. A fault completes "The argument ...".
namespace sandcell::server::schema {

using Fault = std::optional<std::string>;

bool has_type(const Json& value, const std::string& type);
std::string type_fault(const Json& value, const std::vector<std::string>& types);

// Everything but the type.
Fault value_fault(const Json& value, const Rule& rule);

// Roughly how many steps value_fault() takes.
std::size_t value_cost(const Json& value, const Rule& rule);

}  // namespace sandcell::server::schema
