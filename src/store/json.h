// The small JSON documents that describe a model, read within limits.
#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace regard {

using Json = nlohmann::json;

// `what` names the document in errors.
Json parse_json_object(std::string_view text, std::string_view what);

}  // namespace regard
