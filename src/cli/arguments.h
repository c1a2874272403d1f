// From the program's arguments to the command that they ask for.
#pragma once

#include <span>

#include "cli/command.h"

namespace regard {

struct Call {
  std::vector<const Command*> path;  // the program first, the command to run last
  Words words;
  bool command_named = false;  // false when the default command was taken
};

// Fills in the flags' targets. `common` are flags of every command. Throws UsageError.
Call parse_arguments(const Command& program, std::span<const Flag> common,
                     std::span<char* const> arguments);

}  // namespace regard
