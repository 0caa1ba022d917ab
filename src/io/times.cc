#include "zouave/io/times.h"

#include <absl/strings/numbers.h>
#include <re2/re2.h>

#include <optional>

#include "zouave/base/error.h"
#include "zouave/text/unicode.h"

namespace zouave::io {
namespace {

std::optional<absl::Time> parse_as(std::string_view format, std::string_view written) {
  static const absl::TimeZone kZone = absl::LocalTimeZone();
  absl::Time time;
  const bool is_valid = absl::ParseTime(format, written, kZone, &time, nullptr) &&
                        time > absl::UnixEpoch() && time < absl::FromUnixSeconds(int64_t{1} << 33);
  return is_valid ? std::optional(time) : std::nullopt;
}

std::optional<absl::Time> parse_with_date(const std::string& date, std::string_view written) {
  for (const char* clock :
       {"%ET%H:%M:%E*S%Ez", " %H:%M:%E*S %Ez", " %H:%M:%E*S UTC%Ez", "%ET%H:%M:%E*S", " %H:%M:%E*S",
        "%ET%H:%M%Ez", "%ET%H:%M", " %H:%M", " %Hh%M", " %I:%M:%S %p", " %I:%M %p", ""}) {
    if (const auto time = parse_as(date + clock, written)) return time;
  }
  return std::nullopt;
}

std::optional<absl::Time> parse_known(std::string_view given) {
  static const RE2 kUtc(" ?(UTC|GMT)$");
  static const RE2 kUnix(R"(\d{10}(\d{3})?)");
  std::string written(given);
  RE2::Replace(&written, kUtc, " +00:00");
  if (int64_t count = 0; RE2::FullMatch(written, kUnix) && absl::SimpleAtoi(written, &count))
    return written.size() == 10 ? absl::FromUnixSeconds(count) : absl::FromUnixMillis(count);
  for (const char* date : {"%E4Y-%m-%d", "%E4Y/%m/%d", "%a, %d %b %E4Y", "%d.%m.%E4Y"}) {
    if (const auto time = parse_with_date(date, written)) return time;
  }
  const auto day_first = parse_with_date("%d/%m/%E4Y", written);
  const auto month_first = parse_with_date("%m/%d/%E4Y", written);
  if (day_first && month_first && day_first != month_first)
    throw Error(
        "the date \"{}\" could have its day or its month first; give --date-format, or RFC 3339",
        given);
  if (day_first || month_first) return day_first ? day_first : month_first;
  return parse_as("%a %b %d %H:%M:%S %z %Y", written);
}

}  // namespace

absl::Time parse_time(std::string_view written, std::string_view format) {
  constexpr size_t kMaxBytes = 64;
  if (written.size() > kMaxBytes) throw Error("the date is over {} bytes", kMaxBytes);
  const std::string shown = text::printable(written);
  auto time = format.empty() ? std::nullopt : parse_as(format, written);
  if (!time) time = parse_known(written);
  if (!time) throw Error("\"{}\" is not a date such as 2019-11-11T10:52:00Z", shown);
  return *time;
}

std::string format_time(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E*SZ", time, absl::UTCTimeZone());
}

}  // namespace zouave::io
