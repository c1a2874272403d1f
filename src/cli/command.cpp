#include "cli/command.h"

#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include <charconv>

namespace regard {

void define_command(CLI::App& command, Call& call, Action action,
                    const std::vector<Example>& examples) {
  command.preparse_callback([&call, action](std::size_t) { call.action = action; });
  std::string footer = examples.empty() ? "" : "Examples:";
  for (const auto& [line, meaning] : examples) {
    footer += fmt::format("\n  {}\n      {}", line, meaning);
  }
  command.footer(footer)->option_defaults()->group("Flags");
}

CLI::Option* add_value(CLI::App& command, const std::string& names, const std::string& value_name,
                       const std::string& help, std::function<void(const std::string&)> store) {
  return command.add_option(names)
      ->description(help)
      ->type_name(value_name)
      ->option_text(value_name)
      ->take_all()
      ->check([](const std::string& value) { return value.empty() ? "the value is empty" : ""; })
      ->each(std::move(store));
}

CLI::Option* add_string(CLI::App& command, const std::string& names, const std::string& value_name,
                        const std::string& help, std::string& target) {
  return add_value(command, names, value_name, help, [&](const auto& value) { target = value; });
}

CLI::Option* add_list(CLI::App& command, const std::string& names, const std::string& value_name,
                      const std::string& help, Words& target) {
  return add_value(command, names, value_name, help,
                   [&](const auto& value) { target.push_back(value); });
}

CLI::Option* add_choice(CLI::App& command, const std::string& names, const Words& choices,
                        const std::string& help, std::function<void(const std::string&)> store) {
  constexpr std::size_t kWidestBesideAFlag = 50;
  const std::string joined = fmt::to_string(fmt::join(choices, "|"));
  CLI::Option* flag = add_value(command, names, joined, help, std::move(store));
  if (joined.size() > kWidestBesideAFlag)
    flag->option_text("NAME")->description(
        fmt::format("{}. One of {}", help, fmt::join(choices, ", ")));
  return flag->check(CLI::IsMember(choices).description(""));
}

CLI::Option* add_number(CLI::App& command, const std::string& names, const std::string& value_name,
                        const std::string& help, std::function<void(int)> store,
                        const CLI::Validator& range) {
  const auto parse = [store = std::move(store)](const std::string& text) {
    int number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || *end != '\0')
      throw CLI::ValidationError("'" + text + "' is no whole number");
    store(number);
  };
  return add_value(command, names, value_name, help, parse)->check(range.description(""));
}

void add_encoding_flag(CLI::App& command, Call& call) {
  add_string(command, "--encoding", "NAME",
             "The input's encoding, such as windows-1252 (default: UTF-8)", call.files.encoding);
}

void add_adapter_flag(CLI::App& command, Call& call) {
  add_string(command, "--adapter", "FOLDER", "A LoRA adapter to merge into the model",
             call.options.adapter);
}

void add_memory_flag(CLI::App& command, Call& call) {
  add_list(command, "--memory", "FILE",
           "Earlier translations to reuse and follow, as TMX, PO or TSV; may be repeated",
           call.options.memory);
}

void add_model_flags(CLI::App& command, Call& call) {
  constexpr int kMostThreads = 1024;
  Options& options = call.options;
  command.option_defaults()->group("Model");
  add_string(command, "-m,--model", "MODEL",
             "A name, ORG/REPO, a folder or FILE.json (default: the one for --from and --to)",
             options.model);
  add_adapter_flag(command, call);
  add_string(
      command, "--draft", "MODEL|none",
      "A small model that speeds up single sentences (default: t5-small, if it is downloaded)",
      options.draft);
  add_string(command, "--from", "LANG", "The language of the input (default: the model's, en)",
             options.from);
  add_string(command, "--to", "LANG",
             "The language to write, such as fr, de or pt-BR (default: fr)", options.to);
  add_string(command, "--prompt", "TEXT",
             "What a tuned T5 reads before each sentence, in place of its own", options.prompt);
  add_choice(command, "--formality", {"formal", "informal"}, "Say vous or tu (default: formal)",
             [&](const std::string& name) {
               options.formality = name == "formal" ? Formality::formal : Formality::informal;
             });
  add_number(
      command, "--beam", "N", "Search N translations at once (default: 1, greedy)",
      [&](int number) { options.beam = number; }, CLI::Range(1, kWidestBeam));
  add_choice(command, "--precision", {"int8", "fp32"}, "fp32 is the slow reference (default: int8)",
             [&](const std::string& name) {
               options.precision = name == "fp32" ? Precision::fp32 : Precision::int8;
             });
  add_number(
      command, "--threads", "N", "The most to use (default: one for each core)",
      [&](int number) { options.threads = number; }, CLI::Range(1, kMostThreads));
  add_string(command, "--glossary", "FILE",
             "A CSV or TSV file of terms, each with its translation or kept as it is",
             options.glossary);
  command.add_flag("--raw", options.raw,
                   "Hand each line to the model as it is, with no text handling");
}

void add_kind_flag(CLI::App& command, HeadChoice& choice) {
  Words names;
  for (const AttentionKind kind : kAttentionKinds) names.emplace_back(kind_name(kind));
  add_choice(command, "--kind", names,
             "Encoder self-attention, masked decoder attention, or encoder-decoder",
             [&](const std::string& name) {
               for (const AttentionKind kind : kAttentionKinds) {
                 if (kind_name(kind) == name) choice.kind = kind;
               }
             });
}

void add_head_flags(CLI::App& command, HeadChoice& choice) {
  add_kind_flag(command, choice);
  add_number(command, "--layer", "L", "The layer, from 0",
             [&](int number) { choice.layer = number; });
  add_number(command, "--head", "H", "The head, from 0", [&](int number) { choice.head = number; });
}

std::string joined(const Words& words) { return fmt::to_string(fmt::join(words, " ")); }

std::vector<const CLI::Option*> flags_of(const CLI::App& command) {
  return command.get_options([](const CLI::Option* option) { return option->nonpositional(); });
}

std::vector<CLI::App*> every_command(CLI::App& program) {
  std::vector<CLI::App*> commands{&program};
  for (CLI::App* inner : program.get_subcommands({})) {
    std::ranges::copy(every_command(*inner), std::back_inserter(commands));
  }
  return commands;
}

std::string full_name(const CLI::App& command) {
  const CLI::App* parent = command.get_parent();
  return parent == nullptr ? command.get_name() : full_name(*parent) + " " + command.get_name();
}

}  // namespace regard
