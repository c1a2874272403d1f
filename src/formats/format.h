// The kinds of file that regard reads. docs/documents.md says how to add one.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/document.h"

namespace regard {

// Where a file can be cut into parts that are each read as a document, so that a file of any size
// takes little memory. Files that can be cut can also be joined.
enum class Streaming { none, by_line, by_paragraph };

// How an output that exists is brought up to date; each is a file in documents/update/.
enum class Merging { text, json, po, catalogue, segments };

struct Format {
  std::string_view name;        // as --format takes it
  std::string_view title;       // as messages call it
  std::string_view extensions;  // separated by spaces, the usual one first
  Reader* reader;
  Streaming streaming = Streaming::none;
  bool is_binary = false;                // its reader takes the file's bytes, not decoded text
  bool is_opt_in = false;                // in a folder, it is copied unless --include names it
  bool refuses_byte_order_mark = false;  // the programs that read it do not accept one
  bool falls_back_on_latin1 = false;     // as Java does, for a file that is not UTF-8
  bool has_columns = false;
  Merging merging = Merging::text;
  std::string_view block_tags{};       // elements before which a line is cut in two for merging
  std::string_view charset_pattern{};  // finds the name with which a file declares its encoding
  // For a format whose files may be saved in several ways: one file, saved as another was.
  std::string (*saved_like)(std::string file, std::string_view model) = nullptr;

  std::string_view usual_extension() const { return extensions.substr(0, extensions.find(' ')); }
  std::size_t most_bytes() const { return is_binary ? kMaxArchiveBytes : kMaxTextBytes; }
  // With falls_back_on_latin1, such a file gets \u escapes, which mean the same to any reader.
  std::string without_latin1(std::string bytes) const;
  // The encoding that a file's bytes declare and need; empty for UTF-8.
  std::string encoding_of(std::string_view bytes) const;
  // For a file that --encoding does not reach. An error advises saving `what` as UTF-8.
  std::string decode(std::string_view bytes, std::string_view what) const;
  // Checks the content's size, and calls the reader.
  std::unique_ptr<Document> read(std::string content, const Languages& languages,
                                 const ReadSettings& settings = {}) const;
};

std::span<const Format> all_formats();
std::vector<std::string> format_names();
// The format of anything that has no other: one segment for each line.
const Format& default_format();
// These two give null if there is no such format. An extension may be in any case.
const Format* format_named(std::string_view name);
const Format* format_of(const std::filesystem::path& path);

// The name of a kind of file, such as "PDF" or "source code", that has no format here and would be
// ruined if it were translated as lines.
std::optional<std::string_view> unread_kind_of(const std::filesystem::path& path);
// What to tell someone who gave such a file.
std::string why_unread(std::string_view kind, const std::filesystem::path& path);

}  // namespace regard
