#include "base/ascii.h"
#include "cli/text_pairs.h"
#include "text/patterns.h"
#include "views/view.h"

namespace regard {
namespace {

// Lines translated together. Their attention is then found and written one sentence at a time.
constexpr std::size_t kAttentionBatch = 64;

std::string default_view(const Call& call, const Output& output) {
  if (is_standard_output(call.output)) return output.is_terminal() ? "text" : "json";
  const std::string extension = ascii_lower(fs::path(call.output).extension().string());
  if (extension == ".txt") return "text";
  if (is_listed(extension, ".json .svg .html")) return extension.substr(1);
  fail<UsageError>(
      "cannot tell what to write to {}; end it in .json, .html, .svg or .txt, or give --as",
      call.output);
}

ExitStatus show_attention(const Call& call, Terminal& terminal) {
  PairReader reader(call);
  Output output(call.output, terminal);
  const std::string name = call.view.empty() ? default_view(call, output) : call.view;
  Translator translator(call.options, terminal);
  const Model& model = translator.model();
  checked_head(model, call.head);  // a head out of range is an error even where all are written

  const EachSentence sentences = [&](const auto& show) {
    bool shown = false;
    for (std::vector<Source> sources; !(sources = reader.read(kAttentionBatch)).empty();) {
      if (name != "json") {
        for (Source& source : sources) source.align = WordBreaks::punctuation;
      }
      const std::vector<Translation> translations = translator.translate(sources);
      for (std::size_t i = 0; i < sources.size(); ++i) {
        reader.report_warnings(i, translations[i], terminal);
        for (const Sentence& sentence :
             sentences_of(model, reader.line(i), sources[i].text, translations[i])) {
          show(sentence);
          shown = true;
        }
      }
    }
    if (!shown && name != "json") fail("{}", kNothingRead);
  };
  const Writer write = [&](std::string_view bytes) { output.write(bytes); };
  if (name == "json") write_json_dump(model, sentences, write);
  if (name == "svg") write_svg_figure(model, call.head, sentences, write);
  if (name == "html") write_explorer(translator, call.head, sentences, write);
  if (name == "text")
    write_terminal_maps(model, call.head, output_style(output.is_terminal()), sentences, write);
  output.commit();
  return kDone;
}

}  // namespace

void add_attention_command(CLI::App& program, Call& call) {
  CLI::App& command = *program.add_subcommand(
      "attention", "Show where the model looks: a heat map, a figure, an explorer or a JSON dump");
  define_command(command, call, show_attention,
                 {{R"(regard attention "She bought a red car.")",
                   "Draw which words each French word looked at"},
                  {R"(regard attention --kind decoder --layer 0 --head 1 "The door is open.")",
                   "Draw one head of the masked decoder attention"},
                  {R"(regard attention "The door is open." -o door.html)",
                   "Explore every layer and head in a browser"}});
  add_pair_flags(command, call);
  add_head_flags(command, call.head);
  add_value(command, "--overlay", "L.H,...", "Draw these heads as one map, as in 4.1,5.3",
            [&](const std::string& name) {
              HeadIndex head;
              if (!RE2::FullMatch(name, R"((\d+)\.(\d+))", &head.layer, &head.head))
                throw CLI::ValidationError("'" + name + "' is not LAYER.HEAD, as in 4.1");
              if (std::ranges::count(call.head.overlay, head) == 0)
                call.head.overlay.push_back(head);
            })
      ->delimiter(',')
      ->excludes("--layer", "--head");
  add_string(command, "-o,--output", "FILE",
             "Write a .json dump, an .html explorer, an .svg figure or .txt", call.output);
  add_choice(command, "--as", {"text", "json", "svg", "html"},
             "What to write; by default text on a terminal and json into a pipe",
             [&](const std::string& view) { call.view = view; });
  add_model_flags(command, call);
}

}  // namespace regard
