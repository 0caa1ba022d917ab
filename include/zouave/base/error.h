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

/// The server takes no more calls. Another one may.
class Stopping : public Error {
 public:
  using Error::Error;
};

/// The caller has not shown who it is.
class Unauthenticated : public Error {
 public:
  using Error::Error;
};

/// The call comes from where none may.
class Forbidden : public Error {
 public:
  using Error::Error;
};

/// The caller has gone.
class Abandoned : public Error {
 public:
  using Error::Error;
};

/// A new model or gazetteer does not work.
class BadReload : public Error {
 public:
  using Error::Error;
};

/// A fault in one record of a file, which spoils no other.
class BadRecord : public Error {
 public:
  using Error::Error;
};

}  // namespace zouave
