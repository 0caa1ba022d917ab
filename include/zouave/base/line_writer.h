#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace zouave {

using LineSink = std::function<void(std::string_view)>;

/// Writes the lines that `produce` gives its sink: to standard output for "-", else to a file that
/// appears whole or not at all, gzipped if it is named so.
void write_lines(const std::filesystem::path& path,
                 const std::function<void(const LineSink&)>& produce);

}  // namespace zouave
