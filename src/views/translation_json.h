// A translation as plain data, for programs in other languages. Its offsets count characters.
#pragma once

#include <nlohmann/json.hpp>

#include "regard/document.h"

namespace regard {

// To four decimals, which is all that it is worth.
double rounded_confidence(const Translation& translation);
// [{kind, message}], and the same with a line.
nlohmann::ordered_json warnings_json(const Translation& translation);
nlohmann::ordered_json warnings_json(const TranslatedDocument& document);
// {source, target, sentences}: [begin, end) of each word, and of each sentence of the source; and
// {links}: [source word, target word]. The translation must have been asked for its alignment.
nlohmann::ordered_json alignment_json(const Translation& translation);

}  // namespace regard
