// What the commands say of themselves: --help and the manual page.
#pragma once

#include <span>

#include "cli/arguments.h"

namespace regard {

// `common` are flags of every command.
std::string help_text(const Call& call, std::span<const Flag> common);
std::string manual_page(const Command& program, std::span<const Flag> common);

}  // namespace regard
