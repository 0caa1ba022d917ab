#pragma once

#include <format>
#include <stdexcept>
#include <utility>

namespace zouave {

/// A fault in what the user supplied or in the environment. The message is meant for the user.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(std::format_string<Args...> message, Args&&... args)
      : std::runtime_error(std::format(message, std::forward<Args>(args)...)) {}
};

}  // namespace zouave
