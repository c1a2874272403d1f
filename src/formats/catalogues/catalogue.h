// What keyed catalogues share. A format's reader finds the entries, says what each value means and
// how to spell another in its place, and the rest is done here and in catalogue_merge.cpp.
#pragma once

#include "base/ascii.h"
#include "formats/catalogues/message.h"

namespace regard {

// A string in a file.
struct Message {
  Range bytes;
  std::string text;                                       // without the file's escapes
  std::function<std::string(const std::string&)> encode;  // gives what takes the place of `bytes`
  MessageKind kind = MessageKind::gettext;
  bool may_number = false;  // its directives, to change their order
};

// printf if the text has a directive such as %d, since a % is then syntax.
MessageKind kind_by_directives(std::string_view text);

// Its segments are added to the document, and the function that is returned writes it. One that
// translation does not change keeps its bytes. `count` is what to show for a number, if not 0.
std::function<std::string(Splice&)> read_message(SplicedDocument& document, const Message& message,
                                                 const Languages& languages, int line,
                                                 int count = 0);
// The same, with the edit that writes it in its own place.
void add_message(SplicedDocument& document, const Message& message, const Languages& languages,
                 int line = 0);

// A key with its value, or a group of entries.
struct CatalogueEntry {
  std::string key{};
  Range bytes{};                     // with the comments that belong to it
  Range value{};                     // what is exchanged for another translation
  std::vector<std::string> texts{};  // what the value says, however it is spelled
  std::string state{};               // whatever else a person may set, such as "final"
  std::string original{};            // the source, in a file that holds both languages
  Range head{};                      // markup that follows the source: a start tag, an anchor
  std::size_t column = 0;            // where indentation is syntax
  std::vector<CatalogueEntry> children{};
  std::vector<std::string> forms{};  // in a plural, each text's category
  std::vector<Range> items{};        // each text's element, if it can be exchanged alone
};

struct PluralForm {
  std::string category;  // CLDR's, such as "one"
  Range bytes;           // the category and the message
  Range name;            // where the category is
  Message message;
};

class Catalogue : public SplicedDocument {
 public:
  Catalogue(std::string content, Languages given_languages)
      : SplicedDocument(content),
        source(std::move(content)),
        languages(std::move(given_languages)) {}

  // Adds a child. `comment_marks` are the bytes with which a comment may start. Those directly
  // above the entry, and one after it on its line, become part of it.
  CatalogueEntry& add_entry(CatalogueEntry& parent, CatalogueEntry entry,
                            std::string_view comment_marks = {}) const;
  // Notes the message in the entry, and translates it unless it is a value for the program.
  // That goes by the entry's key, or by `key` if there is one.
  void translate(CatalogueEntry& entry, const Message& message, std::string_view key = {});
  // Writes a form for each of the target's categories. With `honours_zero`, the program takes a
  // form for zero in any language. `between` goes between two forms, before any white space.
  void translate_plural(CatalogueEntry& entry, std::span<const PluralForm> forms, bool honours_zero,
                        std::string_view between = {});

  // Whether the language that is read has a plural form of that name.
  bool is_plural_category(std::string_view name) const;
  // An Error if the file says that its source is in another language than the one to translate
  // from.
  void check_source_language(const std::string& stated, std::size_t offset) const;
  // A line end and the margin of the line at `offset`, or a space if that starts with other things.
  std::string gap_before(std::size_t offset) const;

  const std::string source;  // unlike bytes(), it stays where it is
  const Languages languages;
  const std::string_view line_end = line_end_of(source);
  CatalogueEntry root;
  std::string_view separator;  // between two entries, before any white space
  // An output's head, as it must be to agree with this file's head of the same entry.
  std::function<std::string(std::string_view theirs, std::string_view ours)> agreeing_head;
  std::string fault;  // why its program would refuse it, although it can be read
  int line = 0;       // for messages, if those that are being added were appended
};

}  // namespace regard
