// A traced query as a lesson: each step of attention in words, with the model's own numbers.
#pragma once

#include <string>

#include "views/query_trace.h"
#include "views/terminal_text.h"

namespace regard {

std::string explain_trace(const QueryTrace& trace, const Sentence& sentence, TerminalStyle style);

}  // namespace regard
