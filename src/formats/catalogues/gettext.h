// What gettext defines: the syntax of PO and POT files, and each language's Plural-Forms.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "regard/range.h"

namespace regard {

struct PoString {
  std::string text;
  Range bytes;  // from its first quote to its last
};

struct PoEntry {
  int line = 0;
  Range bytes;                 // from its first comment to its last quote
  Range first_token;           // a new line of flags would go before this
  std::optional<Range> flags;  // the last "#," line
  std::string all_flags;       // separated by spaces
  std::optional<PoString> context;
  PoString id;
  std::optional<PoString> plural_id;
  std::vector<PoString> translations;
  Range translation_bytes;  // from the first msgstr to the last quote

  bool has_id() const { return !id.bytes.empty(); }
  bool is_header() const { return !context && id.text.empty(); }
  bool is_fuzzy() const;
  bool has_translation() const;    // of any form
  bool lacks_translation() const;  // of any form, if it is one for a machine to fill
};

// Obsolete entries are comments, and are left out.
std::vector<PoEntry> read_po_entries(std::string_view file);

// A catalogue in the source's own language, whose translations repeat their msgids, with those
// emptied. Any other comes back as it is.
std::string as_template(std::string file, std::string_view source_language);

struct PluralRule {
  int forms;
  std::string_view expression;
  // The form that is used for one and for no large number, and so may follow an English singular
  // such as "One file"; -1 for none.
  int singular;
};

std::optional<PluralRule> plural_rule_of(std::string_view language);

}  // namespace regard
