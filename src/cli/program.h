#pragma once

#include <span>

#include "cli/command.h"

namespace regard {

// Does what the arguments ask: a command, or one of --help, --version and --generate.
ExitStatus run_program(std::span<char* const> arguments, Terminal& terminal);

}  // namespace regard
