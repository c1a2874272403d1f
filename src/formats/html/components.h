// What JSX components and shortcodes have in common. Each site defines its own, so all that is
// known of one is its name and the names of its properties.
#pragma once

#include <string_view>

namespace regard {

// Whether its body is code or a diagram's source: CodeBlock, mermaid.
bool holds_code(std::string_view name);
// Whether a property, named in lower case, is shown to readers: title, caption.
bool is_text_property(std::string_view name);
// Whether a title is words, and not the name of a tool or an identifier, as a tab's often is.
bool reads_as_label(std::string_view title);

}  // namespace regard
