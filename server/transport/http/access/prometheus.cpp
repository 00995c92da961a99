#include "server/transport/http/access/prometheus.hpp"

#include <sstream>

namespace sandcell::server {
namespace {

void introduce(std::ostream& out, const char* name, const char* type, const char* help) {
  out << "# HELP " << name << ' ' << help << "\n# TYPE " << name << ' ' << type << '\n';
}

void single(std::ostream& out, const char* name, const char* type, std::uint64_t value,
            const char* help) {
  introduce(out, name, type, help);
  out << name << ' ' << value << '\n';
}

// Labels need no escaping: a tool's name is checked when the configuration is read.
template <typename Value>
void by_tool(std::ostream& out, const char* name, const Metrics& metrics,
             Value Metrics::Calls::* value, const char* help) {
  introduce(out, name, "counter", help);
  for (const auto& [labels, calls] : metrics.calls) {
    out << name << "{tool=\"" << labels.first << "\",outcome=\"" << labels.second << "\"} "
        << calls.*value << '\n';
  }
}

}  // namespace

std::string prometheus_text(const Metrics& metrics) {
  std::ostringstream out;
  out << std::fixed;
  single(out, "sandcell_sessions", "gauge", metrics.live_sessions, "Live sessions.");
  single(out, "sandcell_sessions_started_total", "counter", metrics.sessions_started,
         "Sessions started.");
  single(out, "sandcell_sessions_refused_total", "counter", metrics.sessions_refused,
         "Sessions refused by a session limit.");
  single(out, "sandcell_sessions_expired_total", "counter", metrics.sessions_expired,
         "Sessions ended for being idle.");
  single(out, "sandcell_calls_in_flight", "gauge", metrics.calls_in_flight,
         "Tool calls that wait for their result.");
  by_tool(out, "sandcell_calls_total", metrics, &Metrics::Calls::count, "Finished tool calls.");
  by_tool(out, "sandcell_call_seconds_total", metrics, &Metrics::Calls::seconds,
          "Time spent in finished tool calls.");
  return std::move(out).str();
}

}  // namespace sandcell::server
