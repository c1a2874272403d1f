// The input of the commands that study attention: lines, perhaps each with its translation.
#pragma once

#include "cli/command.h"
#include "views/sentence.h"

namespace regard {

// TEXT, -i, --target, --target-file and --encoding.
void add_pair_flags(CLI::App& command, Call& call);

class PairReader {
 public:
  // Refuses a call whose output is one of the inputs.
  explicit PairReader(const Call& call);

  // Up to `most` lines; none at the end. Fails when one side has more lines than the other.
  std::vector<Source> read(std::size_t most);
  // The number of the line at `index` in the last batch.
  std::size_t line(std::size_t index) const { return lines_before_ + index + 1; }
  void report_warnings(std::size_t index, const Translation& translation, Reporter& reporter) const;

 private:
  [[noreturn]] void fail_on_lengths(std::string_view more_or_fewer) const;

  Input source_;
  LineReader source_lines_;
  std::optional<LineReader> target_lines_;
  std::string target_name_;
  std::size_t lines_before_ = 0;
};

// For a command that studies one sentence: adds --sentence, and hands that one to `study`.
void add_sentence_flag(CLI::App& command, Call& call);
void with_one_sentence(const Call& call, Terminal& terminal,
                       const std::function<void(const Model&, const Sentence&)>& study);

}  // namespace regard
