#include "base/ascii.h"
#include "cli/text_pairs.h"
#include "views/head_finder.h"
#include "views/query_trace.h"

namespace regard {
namespace {

ExitStatus explain(const Call& call, Terminal& terminal) {
  with_one_sentence(call, terminal, [&](const Model& model, const Sentence& sentence) {
    HeadChoice choice = call.head;
    // A word that only the source has can be a query only in the encoder.
    if (!choice.kind && skip_over(call.token, 0, kDigits) < call.token.size() &&
        tokens_named(sentence, Side::target, call.token).empty() &&
        !tokens_named(sentence, Side::source, call.token).empty())
      choice.kind = AttentionKind::encoder;
    const QueryTrace trace = trace_query(model, sentence, choose_head(model, choice), call.token);
    Output output({}, terminal);
    output.write(call.json ? trace_as_json(trace, sentence)
                           : explain_trace(trace, sentence, output_style(output.is_terminal())));
  });
  return kDone;
}

}  // namespace

void add_explain_command(CLI::App& program, Call& call) {
  CLI::App& command = *program.add_subcommand(
      "explain", "Walk one query through one attention head, with the model's own numbers");
  define_command(command, call, explain,
                 {{R"(regard explain "The door is open.")",
                   "Follow the first French word as it looks at the English"},
                  {R"(regard explain --kind decoder --token porte "The door is open.")",
                   "See the mask at work"}});
  add_pair_flags(command, call);
  add_head_flags(command, call.head);
  add_string(command, "--token", "WORD",
             "The query: a word, as in it or the#2, or a position from 0 (default: the first word)",
             call.token);
  add_sentence_flag(command, call);
  command.add_flag("--json", call.json, "Print every number in full, as JSON");
  add_model_flags(command, call);
}

}  // namespace regard
