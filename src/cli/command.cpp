#include "cli/command.h"

#include <fmt/format.h>

namespace regard {

std::string Flag::short_name() const { return names.starts_with("--") ? "" : names.substr(0, 2); }

std::string Flag::long_name() const { return names.substr(names.find("--")); }

std::string joined(const Words& words) { return fmt::format("{}", fmt::join(words, " ")); }

}  // namespace regard
