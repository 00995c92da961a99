#pragma once

#include <string>
#include <string_view>

#include "server/metrics.hpp"

namespace sandcell::server {

inline constexpr std::string_view prometheus_content_type =
    "text/plain; version=0.0.4; charset=utf-8";

// The body of /metrics.
std::string prometheus_text(const Metrics& metrics);

}  // namespace sandcell::server
