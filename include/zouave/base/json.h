#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace zouave {

/// For files whose numbers are read as counts. The library casts a float to an integer unchecked,
/// so one that may not fit becomes text here, and reading it as a number throws.
inline nlohmann::json parse_json(std::string_view text) {
  return nlohmann::json::parse(text, [](int /*depth*/, auto /*event*/, nlohmann::json& value) {
    if (value.is_number_float() && (value < 0 || value > INT32_MAX)) value = value.dump();
    return true;
  });
}

/// On one line. A byte that is not UTF-8, as in a file's name or an id, becomes U+FFFD.
std::string json_line(const auto& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace zouave
