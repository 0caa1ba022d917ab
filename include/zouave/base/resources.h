#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace zouave {

/// The content of a file of `resources/` or `web/`, which are compiled into the program.
std::string_view resource(std::string_view name);

/// A resource's lines, split at tabs, without blank lines and "# " comments.
std::vector<std::vector<std::string>> resource_rows(std::string_view name);

/// The parts of `text` between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);

}  // namespace zouave
