#pragma once

#include <absl/time/time.h>

#include <string>
#include <string_view>

namespace zouave::io {

/// Reads RFC 3339 and its looser forms, X's dates, Unix times, and day and month in either order
/// where only one can be meant. A time without an offset is in this machine's zone. `format`, as
/// for strptime, is tried first. Throws Error, naming the value.
absl::Time parse_time(std::string_view written, std::string_view format = {});

/// RFC 3339, in UTC.
std::string format_time(absl::Time time);

}  // namespace zouave::io
