#include "protocol/revision.hpp"

#include <cstddef>

namespace sandcell::protocol {

std::string_view name_of(Revision revision) {
  static constexpr std::array<std::string_view, revisions_newest_first.size()> names{
      "2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"};
  return names.at(static_cast<std::size_t>(revision));
}

std::optional<Revision> revision_named(std::string_view name) {
  for (const Revision revision : revisions_newest_first) {
    if (name_of(revision) == name) return revision;
  }
  return std::nullopt;
}

Revision negotiate(std::string_view requested) {
  const auto revision = revision_named(requested);
  return revision && !is_stateless(*revision) ? *revision : Revision::v2025_11_25;
}

}  // namespace sandcell::protocol
