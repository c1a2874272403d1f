// Each command has a file of its own, NAME_command.cpp.
#pragma once

#include "cli/command.h"

namespace regard {

Command translate_command();
Command attention_command();
Command explain_command();
Command align_command();
Command models_command();

// The program, holding every command. Its first is the one that runs when none is named.
Command regard_command();

}  // namespace regard
