// One string of an interface catalogue: text with tags, placeholders and ICU messages in it.
#pragma once

#include "formats/splice/splicer.h"

namespace regard {

enum class MessageKind {
  json,     // its bytes have JSON's escapes
  gettext,  // plain bytes, perhaps with a key's mnemonic: &File, _Open
  printf,   // the same, and every % starts a directive
  java,     // plain bytes for Java's MessageFormat, in which an apostrophe quotes
};

struct MessageContext {
  MessageKind kind;
  const Languages& languages;
  int line;
  bool is_for_one;  // it is the singular of a pair, so its count is shown to the translator as 1
  int count = 0;    // if it is not 0, another count to show, as Polish has a form for 3
};

// In a message, a tag with this attribute stands for an element of the XML file around it. Such a
// tag must stay nested as it is. U+FDD0 is reserved for programs' own use.
inline constexpr std::string_view kElementMark = "\uFDD0";

void read_message(SplicedDocument& document, Range bytes, const MessageContext& context);

}  // namespace regard
