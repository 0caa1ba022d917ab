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

std::filesystem::path installed_folder() {
  std::error_code unknown;
  return std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path().parent_path() /
         "share" / "zouave";
}

std::array<std::filesystem::path, 2> cached_paths(const std::filesystem::path& cache,
                                                  const std::filesystem::path& name) {
  return {installed_folder() / "cache" / name, cache / name};
}

}  // namespace zouave
