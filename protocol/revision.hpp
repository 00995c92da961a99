#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace sandcell::protocol {

enum class Revision : std::uint8_t {
  v2024_11_05,
  v2025_03_26,
  v2025_06_18,
  v2025_11_25,
  v2026_07_28
};

inline constexpr std::array revisions_newest_first{Revision::v2026_07_28, Revision::v2025_11_25,
                                                   Revision::v2025_06_18, Revision::v2025_03_26,
                                                   Revision::v2024_11_05};

// What MCP says to assume of a client that has named no revision.
inline constexpr Revision assumed_revision = Revision::v2025_03_26;

std::string_view name_of(Revision revision);
std::optional<Revision> revision_named(std::string_view name);

// The answer to `initialize`: the requested revision, or else the newest that has a handshake.
Revision negotiate(std::string_view requested);

// A stateless revision has no handshake and no ping; each request names it in `_meta`.
constexpr bool is_stateless(Revision revision) { return revision >= Revision::v2026_07_28; }
constexpr bool has_batches(Revision revision) { return revision == Revision::v2025_03_26; }
constexpr bool has_annotations(Revision revision) { return revision >= Revision::v2025_03_26; }

// Earlier revisions follow JSON-RPC, where an error that belongs to no request has a null id.
constexpr bool omits_unknown_id(Revision revision) { return revision >= Revision::v2025_11_25; }

}  // namespace sandcell::protocol
