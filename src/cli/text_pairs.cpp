#include "cli/text_pairs.h"

#include "base/error.h"
#include "cli/model_flags.h"

namespace regard {
namespace {

Input source_input(const PairFlags& flags, const Words& words) {
  if (words.empty()) return {flags.input};
  if (!flags.input.empty()) fail<UsageError>("give TEXT or -i, not both");
  return {.text = joined(words) + "\n"};
}

}  // namespace

std::vector<Flag> PairFlags::before(const std::vector<Flag>& flags) {
  std::vector<Flag> all{
      {"-i,--input", "FILE", "Read lines of text from this file", &input, Suggest::files},
      {"--target", "TRANSLATION", "Make the model read this translation instead of its own",
       &target},
      {"--target-file", "FILE", "The same, with a translation for each line of the input",
       &target_file, Suggest::files},
      encoding_flag(encoding)};
  all.insert(all.end(), flags.begin(), flags.end());
  return all;
}

PairReader::PairReader(const PairFlags& flags, const Words& words, const fs::path& output)
    : source_(source_input(flags, words)), source_lines_(source_, flags.encoding) {
  check_not_overwritten(source_, output);
  if (!flags.target && !flags.target_file) return;
  if (flags.target && flags.target_file)
    fail<UsageError>("give --target or --target-file, not both");
  const Input target =
      flags.target ? Input{.text = *flags.target + "\n"} : Input{*flags.target_file};
  if (target.is_standard_input() && source_.is_standard_input()) {
    fail<UsageError>("only one side can come from standard input; name a file with -i");
  }
  check_not_overwritten(target, output);
  target_name_ = flags.target ? "--target" : target.name();
  target_lines_.emplace(target, flags.encoding);
}

std::vector<Source> PairReader::read(std::size_t most) {
  std::vector<Source> sources;
  for (Line& line : source_lines_.read(most)) sources.push_back({std::move(line.text)});
  lines_before_ += std::exchange(batch_size_, sources.size());
  if (!target_lines_) return sources;
  if (sources.empty() && !target_lines_->read(1).empty()) fail_on_lengths("more");
  for (std::size_t paired = 0; paired < sources.size();) {
    std::vector<Line> lines = target_lines_->read(sources.size() - paired);
    if (lines.empty()) fail_on_lengths("fewer");
    for (Line& line : lines) sources[paired++].target = std::move(line.text);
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

}  // namespace regard
