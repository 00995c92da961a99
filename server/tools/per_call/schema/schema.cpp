#include "server/tools/per_call/schema/schema.hpp"

#include "server/tools/per_call/schema/rule.hpp"

namespace sandcell::server {

Schema::Schema(const protocol::Json& document) {
  auto rules = std::make_shared<schema::Rules>();
  schema::compile(document, *rules);
  rules_ = std::move(rules);
}

void Schema::check(const protocol::Json& arguments) const {
  schema::check(arguments, rules_->by_place.at("#"));
}

}  // namespace sandcell::server
