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

}  // namespace zouave
