// One query's way through one head, copied from the running attention function.
#pragma once

#include <string>
#include <vector>

#include "views/head_choice.h"
#include "views/sentence.h"
#include "views/terminal_text.h"

namespace regard {

struct QueryTrace {
  using Vector = std::vector<float>;

  Head head;
  int token = 0;               // the query's position
  Vector query;                // [head size]
  std::vector<Vector> keys;    // [keys, head size]
  std::vector<Vector> values;  // [keys, head size]
  Vector dot_products;         // [keys]
  float scale = 1;
  Vector position_bias;       // [keys]; empty for a model that adds none
  Vector scaled;              // [keys]
  Vector masked;              // [keys]
  Vector weights;             // [keys]
  std::vector<Vector> heads;  // [heads, head size]: every head's weighted sum of values
  Vector projected;           // [width]
  Prediction prediction;      // after this token of the decoder; for the encoder, after the first
};

// `token` is as tokens_named() takes it, or empty for the sentence's first word.
QueryTrace trace_query(const Model& model, const Sentence& sentence, Head head,
                       const std::string& token);

// Every number of the trace, in full.
std::string trace_as_json(const QueryTrace& trace, const Sentence& sentence);

// Each step of attention in words, with the model's own numbers.
std::string explain_trace(const QueryTrace& trace, const Sentence& sentence, TerminalStyle style);

}  // namespace regard
