// What the attention and explain commands share.
#pragma once

#include "cli/command.h"
#include "views/head_choice.h"
#include "views/terminal_text.h"

namespace regard {

class HeadFlags {
 public:
  // --kind, --layer and --head, followed by a command's own flags.
  std::vector<Flag> before(const std::vector<Flag>& flags);
  HeadChoice choice() const;

 private:
  std::string kind_;
  std::optional<int> layer_;
  std::optional<int> head_;
};

// A terminal's width and, unless NO_COLOR is set, colour; 80 plain columns for anything else.
TerminalStyle output_style(bool is_terminal);

}  // namespace regard
