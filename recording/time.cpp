#include "recording/time.hpp"

#include <algorithm>
#include <string_view>

namespace sandcell::recording {
namespace {

namespace chrono = std::chrono;

constexpr std::string_view shape = "0000-00-00T00:00:00.000Z";

bool fits(char given, char wanted) {
  return wanted == '0' ? given >= '0' && given <= '9' : given == wanted;
}

}  // namespace

Time now() { return chrono::floor<chrono::milliseconds>(chrono::system_clock::now()); }

std::string format_time(Time time) {
  const auto midnight = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date(midnight);
  const chrono::hh_mm_ss clock(time - midnight);
  std::string text(shape);
  const auto put = [&](std::size_t end, long value) {
    for (; value > 0 && end > 0; value /= 10) text[--end] = static_cast<char>('0' + value % 10);
  };
  put(4, static_cast<int>(date.year()));
  put(7, static_cast<unsigned>(date.month()));
  put(10, static_cast<unsigned>(date.day()));
  put(13, clock.hours().count());
  put(16, clock.minutes().count());
  put(19, clock.seconds().count());
  put(23, clock.subseconds().count());
  return text;
}

std::optional<Time> parse_time(const std::string& text) {
  if (!std::ranges::equal(text, shape, fits)) return std::nullopt;
  const auto field = [&](std::size_t start, std::size_t length) {
    return std::stoi(text.substr(start, length));
  };
  const auto date = chrono::year(field(0, 4)) / field(5, 2) / field(8, 2);
  if (!date.ok()) return std::nullopt;
  const Time time = chrono::sys_days(date) + chrono::hours(field(11, 2)) +
                    chrono::minutes(field(14, 2)) + chrono::seconds(field(17, 2)) +
                    chrono::milliseconds(field(20, 3));
  if (format_time(time) != text) return std::nullopt;  // Such as 25 o'clock.
  return time;
}

}  // namespace sandcell::recording
