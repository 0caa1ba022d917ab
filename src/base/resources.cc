#include "zouave/base/resources.h"

#include <ranges>

namespace zouave {

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(text, separator)) {
    parts.emplace_back(part.begin(), part.end());
  }
  return parts;
}

std::vector<std::vector<std::string>> resource_rows(std::string_view name) {
  std::vector<std::vector<std::string>> rows;
  for (const std::string& line : split(resource(name), '\n')) {
    if (!line.empty() && !line.starts_with("# ")) rows.push_back(split(line, '\t'));
  }
  return rows;
}

}  // namespace zouave
