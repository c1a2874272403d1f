// What goes into a translator, and what comes out. All text is UTF-8, and all ranges count bytes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "regard/range.h"

namespace regard {

// Where alignment takes one word to end and the next to begin.
enum class WordBreaks {
  spaces,       // as the Pharaoh format counts words
  punctuation,  // also around punctuation and after an elision, so that markup can enclose a word
};

// A segment: a line, a paragraph or a label that is translated as a whole.
struct Source {
  std::string text;                     // plain text, with no escapes and no markup
  std::vector<Range> keep{};            // ordered, disjoint parts that come through untouched
  std::optional<WordBreaks> align{};    // ask for word alignment
  std::optional<std::string> target{};  // read this translation instead of finding one
  std::vector<Range> spans{};           // markup that follows its words; nested, outermost first
  int line = 0;                         // where a file has it, from 1, for messages
};

// What the alignment heads saw in one pass through the model.
struct TokenAttention {
  // Each encoder and decoder input's bytes in the user's source and translation. The range is
  // empty for a token that stands for none: the prompt, the start token, the end mark.
  std::vector<Range> source;
  std::vector<Range> target;
  int heads = 0;
  std::vector<float> weights;  // [target, heads, source]; empty unless alignment was asked for
};

// A change that text handling made to the model's output. U+FFFC stands for each protected part.
struct Repair {
  std::string rule;  // such as "case"; docs/quality.md lists them
  std::string before;
  std::string after;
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
  std::vector<Repair> repairs{};
};

// The numbers of a source word and of a target word that translates it.
struct WordLink {
  int source = 0;
  int target = 0;
  friend auto operator<=>(const WordLink&, const WordLink&) = default;
};

struct Alignment {
  // How much a target word looked at the source words [first, first + weights.size()). Sums to 1,
  // or is empty for a word that came from no pass and copies no source word.
  struct Row {
    int first = 0;
    std::vector<float> weights;

    int end() const { return first + static_cast<int>(weights.size()); }
    float at(int word) const { return word >= first && word < end() ? weights[word - first] : 0; }
  };

  std::string source;
  std::string target;
  std::vector<Range> source_words;
  std::vector<Range> target_words;
  std::vector<Row> rows;        // one for each target word
  std::vector<WordLink> links;  // sorted
};

struct Warning {
  std::string kind;  // a stable name, such as "untranslated"
  std::string message;
};

// A text, and a translation that a person made of it.
struct TextPair {
  std::string source;
  std::string target;
};

// `both`: the memory steered the model, or gave some of the sentences.
enum class Origin { model, memory, both };

struct Translation {
  std::string text;
  float confidence = 1;  // 0 to 1
  std::vector<Warning> warnings{};
  std::vector<std::string> alternatives{};
  std::vector<Range> kept{};   // where each of Source::keep is in `text`
  std::vector<Range> spans{};  // where each of Source::spans is in `text`
  std::vector<Pass> passes{};
  Alignment alignment{};  // empty unless asked for
  Origin origin = Origin::model;
};

}  // namespace regard
