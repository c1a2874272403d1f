#include "text/quantity/moment.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <chrono>

namespace regard {

Moment Moment::in_period(int first_hour) const {
  Moment moment = *this;
  if (hour <= 12) moment.hour = (first_hour + (hour + 24 - first_hour) % 12) % 24;
  return moment;
}

std::string Moment::time_value() const {
  return fmt::format("{}:{}:{}", hour % 24, minute, second);
}
std::string Moment::date_value() const { return fmt::format("{}-{}-{}", year, month, day); }

std::optional<Moment> parse_time(const std::string& digits) {
  static constexpr re2::LazyRE2 kShape{R"((\d\d?)(?:[:.h]([0-5]\d)(?::([0-5]\d))?)?)"};
  Moment time;
  std::string minute;
  std::string second;
  if (!RE2::FullMatch(digits, *kShape, &time.hour, &minute, &second) || time.hour > 24) {
    return std::nullopt;
  }
  time.minute = std::stoi("0" + minute);
  time.second = std::stoi("0" + second);
  return time;
}

std::optional<Moment> parse_date(const std::string& digits) {
  static constexpr re2::LazyRE2 kShape{R"((\d{4}|\d\d?)([-/.])(\d\d?)([-/.])(\d{4}|\d\d?))"};
  Moment date;
  char mark = 0;
  char next_mark = 0;
  if (!RE2::FullMatch(digits, *kShape, &date.day, &mark, &date.month, &next_mark, &date.year) ||
      mark != next_mark) {
    return std::nullopt;
  }
  if (date.day > 31) {
    std::swap(date.day, date.year);
  } else if (date.month > 12 && mark != '.') {  // nobody puts the month first with stops
    std::swap(date.day, date.month);
  } else if (date.day <= 12 && date.day != date.month) {
    return std::nullopt;
  }
  const bool exists = date.year >= 1000 && date.day <= 31 &&
                      (std::chrono::year(date.year) / date.month / date.day).ok();
  return exists ? std::optional(date) : std::nullopt;
}

}  // namespace regard
