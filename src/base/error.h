// Throwing an error with a formatted message, and catching one to pass it to another thread.
#pragma once

#include <fmt/format.h>

#include <exception>
#include <typeinfo>
#include <utility>

#include "regard/error.h"

namespace regard {

template <class Kind = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Kind(fmt::format(message, std::forward<Args>(args)...));
}

// Returns what `work` does, and puts "CONTEXT: " before the message of its Error. The special kinds
// of Error, such as UsageError and Cancelled, are not about the context, and pass unchanged.
auto with_context(std::string_view context, const auto& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (typeid(error) != typeid(Error)) throw;
    fail("{}: {}", context, error.what());
  }
}

// The exception that `work` throws, or none.
std::exception_ptr error_of(const auto& work) {
  try {
    work();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace regard
