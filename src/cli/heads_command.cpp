#include <CLI/Validators.hpp>

#include "cli/text_pairs.h"
#include "views/head_finder.h"
#include "views/json_text.h"

namespace regard {
namespace {

std::string ranking_json(std::span<const RankedHead> ranked, const Link& link) {
  auto heads = nlohmann::ordered_json::array();
  for (const auto& [head, weight] : ranked)
    heads.push_back({{"layer", head.layer}, {"head", head.head}, {"weight", weight}});
  return json_text({{"kind", kind_name(link.kind)},
                    {"queries", link.queries},
                    {"keys", link.keys},
                    {"heads", heads}}) +
         '\n';
}

std::string ranking_text(std::span<const RankedHead> ranked, const Link& link,
                         const Sentence& sentence, TerminalStyle style) {
  const auto spelled = [](const std::vector<std::string>& tokens,
                          const std::vector<int>& positions) {
    std::string text;
    for (const int position : positions) text += visible(tokens[position]);
    return text;
  };
  std::string text = wrapped(visible(sentence.source), style.columns) +
                     style.bold(wrapped(visible(sentence.translation), style.columns));
  text +=
      fmt::format("\n{}: the weight that {} gives to {}\n\n{}\n", kind_title(link.kind),
                  spelled(sentence.queries(link.kind), link.queries),
                  spelled(sentence.keys(link.kind), link.keys), style.dim("layer  head  weight"));
  for (const auto& [head, weight] : ranked)
    text += fmt::format("{:5} {:5} {:7.3f}{}\n", head.layer, head.head, weight, style.bar(weight));
  std::string best;
  for (const auto& [head, weight] : ranked.first(std::min<std::size_t>(3, ranked.size())))
    best += fmt::format("{}{}.{}", best.empty() ? "" : ",", head.layer, head.head);
  return text + fmt::format(
                    "\nTo see them together, give regard attention the same model and text, and\n  "
                    "--kind {} --overlay {}\n",
                    kind_name(link.kind), best);
}

ExitStatus find_heads(const Call& call, Terminal& terminal) {
  if (call.token.empty() || call.key.empty())
    fail<UsageError>("heads needs two words, as in --query it --key animal");
  with_one_sentence(call, terminal, [&](const Model& model, const Sentence& sentence) {
    const Link link = link_between(sentence, call.token, call.key, call.head.kind);
    std::vector<RankedHead> ranked = rank_heads(model, sentence, link);
    ranked.resize(std::min<std::size_t>(ranked.size(), call.top));
    Output output({}, terminal);
    output.write(call.json
                     ? ranking_json(ranked, link)
                     : ranking_text(ranked, link, sentence, output_style(output.is_terminal())));
  });
  return kDone;
}

}  // namespace

void add_heads_command(CLI::App& program, Call& call) {
  CLI::App& command = *program.add_subcommand(
      "heads", "Rank the attention heads by how strongly they link two words");
  define_command(command, call, find_heads,
                 {{R"(regard heads --query it --key cat "The cat slept because it was tired.")",
                   "Find the heads that know what \"it\" stands for"}});
  add_pair_flags(command, call);
  add_string(command, "--query", "WORD",
             "The word that looks, as in it or the#2, or a token's position", call.token);
  add_string(command, "--key", "WORD", "The word that it looks at", call.key);
  add_kind_flag(command, call.head);
  add_number(
      command, "--top", "N", "How many heads to list (default: 10)",
      [&](int number) { call.top = number; }, CLI::Range(1, 1 << 20));
  add_sentence_flag(command, call);
  command.add_flag("--json", call.json, "Print JSON");
  add_model_flags(command, call);
}

}  // namespace regard
