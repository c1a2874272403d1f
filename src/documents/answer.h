#pragma once

#include "formats/document.h"
#include "translate/translation.h"

namespace regard {

// All that a batch keeps of one segment's Translation.
struct Answer {
  Segment segment;  // translated
  float confidence = 1;
  std::vector<Warning> warnings{};
  std::vector<std::string> alternatives{};
};

}  // namespace regard
