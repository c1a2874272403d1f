#include "cli/commands.h"
#include "cli/model_flags.h"
#include "documents/line_reader.h"
#include "documents/output.h"
#include "translate/translator.h"

namespace regard {
namespace {

struct TranslateFlags {
  std::string input;
  std::string output;
  std::string encoding;
  ModelFlags model;
};

ExitStatus translate(const TranslateFlags& flags, const Words& words, Terminal& terminal) {
  const Input input = words.empty() ? Input{flags.input} : Input{.text = joined(words) + "\n"};
  check_not_overwritten(input, flags.output);
  LineReader reader(input, flags.encoding);
  Output output(flags.output, terminal);
  Translator translator(flags.model.options(), terminal);
  for (std::vector<Line> lines; !(lines = reader.read(2048)).empty();) {
    std::vector<Source> sources;
    for (const Line& line : lines) sources.push_back({line.text});
    const std::vector<Translation> translations = translator.translate(sources);
    std::string text;
    for (std::size_t i = 0; i < lines.size(); ++i) (text += translations[i].text) += lines[i].end;
    output.write(text);
  }
  output.commit();
  return kDone;
}

}  // namespace

Command translate_command() {
  const auto flags = std::make_shared<TranslateFlags>();
  return {
      .name = "translate",
      .words = "[TEXT...]",
      .summary = "Translate text, standard input, files or folders",
      .flags = flags->model.after({
          {"-i,--input", "PATH", "A file to translate", &flags->input, Suggest::files},
          {"-o,--output", "PATH", "The file to write", &flags->output, Suggest::files},
          encoding_flag(flags->encoding),
      }),
      .examples = {{R"(regard "The door is open.")", "Translate a sentence into French"}},
      .run = [flags](const Words& words,
                     Terminal& terminal) { return translate(*flags, words, terminal); },
  };
}

}  // namespace regard
