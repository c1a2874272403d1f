#include "cli/text_pairs.h"

#include "base/ascii.h"
#include "base/unicode.h"
#include "formats/format.h"
#include "views/view.h"

namespace regard {
namespace {

Input source_input(const Call& call) {
  if (call.words.empty()) return {call.inputs.empty() ? "" : call.inputs.back()};
  if (!call.inputs.empty()) fail<UsageError>("give TEXT or -i, not both");
  return {.text = joined(call.words) + "\n"};
}

std::vector<Source> read_sources(LineReader& lines, std::size_t most) {
  return default_format().read(lines.read(most), {})->segments();
}

}  // namespace

void add_pair_flags(CLI::App& command, Call& call) {
  add_text_arguments(command);
  add_list(command, "-i,--input", "FILE", "Read lines of text from this file", call.inputs);
  add_string(command, "--target", "TRANSLATION",
             "Make the model read this translation instead of its own", call.target);
  add_string(command, "--target-file", "FILE",
             "The same, with a translation for each line of the input", call.target_file)
      ->excludes("--target");
  add_encoding_flag(command, call);
}

PairReader::PairReader(const Call& call)
    : source_(source_input(call)), source_lines_(source_, call.files.encoding) {
  check_not_overwritten(source_, call.output);
  if (call.target.empty() && call.target_file.empty()) return;
  const Input target =
      call.target_file.empty() ? Input{.text = call.target + "\n"} : Input{call.target_file};
  if (target.is_standard_input() && source_.is_standard_input()) {
    fail<UsageError>("only one side can come from standard input; name a file with -i");
  }
  check_not_overwritten(target, call.output);
  target_name_ = call.target_file.empty() ? "--target" : target.name();
  target_lines_.emplace(target, call.files.encoding);
}

std::vector<Source> PairReader::read(std::size_t most) {
  lines_before_ = source_lines_.lines_read();
  std::vector<Source> sources = read_sources(source_lines_, most);
  if (!target_lines_) return sources;
  if (sources.empty() && !target_lines_->read(1).empty()) fail_on_lengths("more");
  for (std::size_t paired = 0; paired < sources.size();) {
    std::vector<Source> lines = read_sources(*target_lines_, sources.size() - paired);
    if (lines.empty()) fail_on_lengths("fewer");
    for (Source& line : lines) sources[paired++].target = std::move(line.text);
  }
  return sources;
}

void PairReader::fail_on_lengths(std::string_view more_or_fewer) const {
  fail("{} has {} lines than {}; each line needs exactly one translation", target_name_,
       more_or_fewer, source_.name());
}

void PairReader::report_warnings(std::size_t index, const Translation& translation,
                                 Reporter& reporter) const {
  for (const Warning& warning : translation.warnings) {
    reporter.note(fmt::format("{}: line {}: {}", source_.name(), line(index), warning.message));
  }
}

void add_sentence_flag(CLI::App& command, Call& call) {
  add_number(command, "--sentence", "N", "Which sentence of the text, from 0",
             [&](int number) { call.sentence = number; });
}

void with_one_sentence(const Call& call, Terminal& terminal,
                       const std::function<void(const Model&, const Sentence&)>& study) {
  const std::string& name = call.command->get_name();
  if (call.words.empty() && call.inputs.empty())
    fail<UsageError>(R"({0} needs a sentence, as in: regard {0} "The door is open.")", name);
  PairReader reader(call);
  const std::vector<Source> sources = reader.read(2);
  if (sources.size() != 1) fail<UsageError>("{} takes one line of text", name);
  const Translator translator(call.options, terminal);
  const Translation translation = translator.translate(sources).front();
  reader.report_warnings(0, translation, terminal);
  const std::vector<Sentence> sentences =
      sentences_of(translator.model(), 1, sources[0].text, translation);
  if (sentences.empty()) fail("{}", kNothingRead);
  const int index = call.sentence.value_or(0);
  check_range("sentence", index, std::ssize(sentences), "this text");
  if (sentences.size() > 1 && !call.sentence)
    terminal.note(fmt::format("this is the first of {} sentences; --sentence picks another",
                              sentences.size()));
  for (const std::string& word : {call.token, call.key}) {
    if (!word.empty() && skip_over(word, 0, kDigits) == word.size() &&
        !whole_occurrences(sources[0].text, word).empty())
      terminal.note(fmt::format(
          "{0} is a token's position if there is one; for the number in the text, give {0}#1",
          word));
  }
  study(translator.model(), sentences[index]);
}

}  // namespace regard
