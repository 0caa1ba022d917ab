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

/// A limit is reached for now. The same call may work later.
class Overloaded : public Error {
 public:
  using Error::Error;
};

/// A fault in one record of a file, which spoils no other.
class BadRecord : public Error {
 public:
  using Error::Error;
};

}  // namespace zouave
