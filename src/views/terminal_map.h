// A heat map in characters. Shades carry the weights, so colour only adds to them.
#pragma once

#include "views/heat_map.h"
#include "views/terminal_text.h"

namespace regard {

// A map too wide for the terminal is drawn as several panels, one under another.
std::string draw_in_terminal(const HeatMap& map, TerminalStyle style);

}  // namespace regard
