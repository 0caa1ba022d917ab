#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>

namespace zouave {

std::string_view version();

/// Nothing if the variable is unset or empty.
std::optional<std::string> environment_value(const char* name);

/// $ZOUAVE_CACHE, else `zouave` in the user's cache folder.
std::filesystem::path default_cache_folder();

/// `share/zouave` beside the program's folder. It holds the model and, in a package, a gazetteer
/// and a read-only cache.
std::filesystem::path installed_folder();

/// Where a file or a folder of the cache may be: among the installed files first, then in `cache`.
std::array<std::filesystem::path, 2> cached_paths(const std::filesystem::path& cache,
                                                  const std::filesystem::path& name);

}  // namespace zouave
