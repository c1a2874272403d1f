// Heat maps as a figure for a paper or slides: plain SVG shapes and text on white.
#pragma once

#include <string>
#include <vector>

#include "views/heat_map.h"

namespace regard {

std::string draw_figure(std::span<const HeatMap> maps, std::string_view caption);

}  // namespace regard
