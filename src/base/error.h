// Errors that a user reads: one line that names the thing and the way out.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace regard {

// Something failed: exit status 1.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The call itself was wrong: exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

template <class Kind = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Kind(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace regard
