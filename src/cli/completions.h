#pragma once

#include <span>

#include "cli/command.h"

namespace regard {

// The completion script for "bash", "zsh" or "fish". `common` are flags of every command.
std::string completion_script(std::string_view shell, const Command& program,
                              std::span<const Flag> common);

}  // namespace regard
