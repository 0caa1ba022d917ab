#pragma once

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

/// Where to look for a file of the cache: among the installed files if they have it, else in
/// `cache`.
std::filesystem::path cached_path(const std::filesystem::path& cache,
                                  const std::filesystem::path& name);

}  // namespace zouave
