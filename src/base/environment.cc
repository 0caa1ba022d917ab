#include "zouave/base/environment.h"

#include <cstdlib>

namespace zouave {

std::string_view version() { return ZOUAVE_VERSION; }

std::optional<std::string> environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

std::filesystem::path default_cache_folder() {
  if (const auto folder = environment_value("ZOUAVE_CACHE")) return *folder;
  const std::string home = environment_value("HOME").value_or(".");
  return std::filesystem::path(environment_value("XDG_CACHE_HOME").value_or(home + "/.cache")) /
         "zouave";
}

}  // namespace zouave
