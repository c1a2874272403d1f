// Documents, files and folders, translated with their markup kept. docs/documents.md lists the
// formats, and docs/usage.md says what each of the FileOptions does.
#pragma once

#include <filesystem>
#include <optional>

#include "regard/translator.h"

namespace regard {

struct TranslatedDocument {
  std::string content;
  std::vector<std::pair<std::size_t, Warning>> warnings{};  // each with its line, from 1
};

// `content` is a file's bytes, and `format` is a name such as "markdown". Throws Cancelled after a
// stop, and an Error for a document that cannot be read.
TranslatedDocument translate_document(const Translator& translator, std::string content,
                                      std::string_view format, const std::stop_token& stop = {});
// Many short documents at once are several times faster than one by one.
std::vector<TranslatedDocument> translate_documents(const Translator& translator,
                                                    std::vector<std::string> contents,
                                                    std::string_view format,
                                                    const std::stop_token& stop = {});
// The format that a file of this name has. A UsageError for a kind of file that regard cannot read.
std::string_view format_of_file(const std::filesystem::path& name);

// Where text comes from: a file, a folder, standard input, or memory.
struct Input {
  std::filesystem::path path{};       // empty or "-": standard input
  std::optional<std::string> text{};  // given directly, in place of a path

  bool is_standard_input() const { return !text && (path.empty() || path == "-"); }
  std::string name() const;  // for messages
  // In bytes. A pipe or a terminal has none.
  std::optional<std::uint64_t> size() const;
};

struct FileOptions {
  std::vector<Input> inputs{};
  std::filesystem::path output{};      // a file or a folder; empty for standard output
  std::string format{};                // empty: by each file's extension
  std::string encoding{};              // empty: UTF-8, or what a byte order mark says
  std::vector<std::string> include{};  // patterns for more files to translate in a folder
  bool jsonl = false;                  // write a JSON object for each segment, not the document
  bool force = false;                  // translate afresh, and replace any output
  bool resume = false;                 // go on from where an earlier run was stopped
  bool check = false;                  // write nothing, and list what is missing or stale
  std::vector<std::string> columns{};  // of tables, by heading or letter; empty: those with prose
};

// What bringing outputs up to date did to them.
struct Changes {
  std::size_t added = 0;  // these three count segments, or a catalogue's entries
  std::size_t changed = 0;
  std::size_t removed = 0;
  std::size_t corrections = 0;  // blocks that a person wrote, and that were kept
  std::size_t to_review = 0;    // and those that went to the review file
};

struct FileSummary {
  bool complete = true;     // false when a file was reported as bad, and left out
  std::size_t flagged = 0;  // segments with a warning
  Changes changes{};
  std::vector<std::string> outdated{};  // with `check`: a line for each thing missing or stale
};

// Warnings, progress and bad files go to the reporter, and the other files go on. Throws UsageError
// before anything is written, and Cancelled after a stop, which leaves what `resume` needs.
FileSummary translate_files(const Translator& translator, const FileOptions& files,
                            Reporter& reporter = Reporter::silent(),
                            const std::stop_token& stop = {});
// Loads a model of its own, but only once the call is known to be sound and to need one.
FileSummary translate_files(const Options& options, const FileOptions& files,
                            Reporter& reporter = Reporter::silent(),
                            const std::stop_token& stop = {});

}  // namespace regard
