// What goes into a Translator, and what comes out.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "align/alignment.h"
#include "base/range.h"

namespace regard {

struct Source {
  std::string text;                     // UTF-8: a line, a paragraph or a label
  std::vector<Range> keep{};            // ordered, disjoint parts that come through untouched
  std::optional<WordBreaks> align{};    // ask for word alignment
  std::optional<std::string> target{};  // read this translation instead of finding one
};

// One trip through the model.
struct Pass {
  std::string model_input;      // after stand-ins and recasing, without the prompt
  std::string model_output;     // before repair
  std::vector<int> source_ids;  // every encoder input, prompt and end mark included
  std::vector<int> target_ids;  // every decoder input, start token first
  TokenAttention attention;     // its ranges are parallel to the ids
  Range source;                 // the part of the user's text that this pass read
  Range translation;            // the part of the translation that it wrote
};

struct Warning {
  std::string kind;  // a stable name, such as "number-lost"
  std::string message;
};

struct Translation {
  std::string text;
  float confidence = 1;  // 0 to 1
  std::vector<Warning> warnings;
  std::vector<std::string> alternatives;
  std::vector<Range> kept;  // where each of Source::keep is in `text`
  std::vector<Pass> passes;
  Alignment alignment;  // empty unless asked for
};

}  // namespace regard
