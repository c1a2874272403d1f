// The ways to show attention. Each gets its sentences one at a time, and writes as early as it can.
#pragma once

#include <functional>
#include <string_view>

#include "regard/translator.h"
#include "views/head_choice.h"
#include "views/sentence.h"
#include "views/terminal_text.h"

namespace regard {

using Writer = std::function<void(std::string_view)>;
// Calls `show` on each sentence in turn, as the translations arrive.
using EachSentence = std::function<void(const std::function<void(const Sentence&)>& show)>;

inline constexpr std::string_view kNothingRead =
    "the model read none of this text, so it has no attention to show";

// Every weight, in the schema of docs/attention-dump.md. Needs no word alignment, unlike the rest.
void write_json_dump(const Model& model, const EachSentence& each_sentence, const Writer& write);
// Heat maps of the chosen heads or, when none is chosen, of the words.
void write_terminal_maps(const Model& model, const HeadChoice& choice, TerminalStyle style,
                         const EachSentence& each_sentence, const Writer& write);
void write_svg_figure(const Model& model, const HeadChoice& choice,
                      const EachSentence& each_sentence, const Writer& write);
// A web page with every head, which opens on the chosen one.
void write_explorer(const Translator& translator, const HeadChoice& choice,
                    const EachSentence& each_sentence, const Writer& write);
// The page for one text, and perhaps a translation to read in place of the model's own.
std::string explorer_page(const Translator& translator, const std::string& text,
                          const std::optional<std::string>& target, const std::stop_token& stop);

}  // namespace regard
