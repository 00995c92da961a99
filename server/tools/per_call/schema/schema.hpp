#pragma once

#include <memory>

#include "protocol/tool.hpp"

namespace sandcell::server {

namespace schema {
struct Rules;
}

// A JSON Schema of which every keyword is enforced.
class Schema {
 public:
  // Throws std::invalid_argument, naming the place, for a malformed or unsupported keyword.
  explicit Schema(const protocol::Json& document);

  // Throws std::invalid_argument, naming the argument, unless `arguments` conforms.
  // Time and stack are bounded whatever the arguments are.
  void check(const protocol::Json& arguments) const;

 private:
  std::shared_ptr<const schema::Rules> rules_;
};

}  // namespace sandcell::server
