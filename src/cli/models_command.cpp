#include "cli/command.h"
#include "store/checkpoint/adapter.h"
#include "store/model_library.h"

namespace regard {
namespace {

ExitStatus print_models(const Call& /*call*/, Terminal& terminal) {
  const std::vector<ListedModel> models = list_models();
  std::size_t width = 0;
  for (const ListedModel& model : models) width = std::max(width, model.name.size());
  const auto size = [](std::uint64_t bytes) { return bytes == 0 ? "-" : describe_size(bytes); };
  std::string table;
  const auto add_row = [&](std::string_view name, const auto&... cells) {
    table +=
        fmt::format("{:<{}}", name, width) + fmt::format("  {:>7}  {:<18}  {:>8}  {}", cells...);
    table.erase(table.find_last_not_of(' ') + 1) += '\n';
  };
  add_row("NAME", "SIZE", "STATE", "IN CACHE", "DESCRIPTION");
  for (const ListedModel& model : models) {
    add_row(model.name, size(model.size), model.state, size(model.cached_size), model.description);
  }
  Output({}, terminal).write(table);
  return kDone;
}

ExitStatus pull_model(const Call& call, Terminal& terminal) {
  const Model downloaded_and_packed(call.options, terminal);
  terminal.note(call.options.model + " is ready, and needs no network from now on");
  return kDone;
}

ExitStatus delete_model(const Call& call, Terminal& terminal) {
  const std::string& name = call.options.model;
  const Removal removal = remove_model(name, call.options.adapter);
  terminal.note(removal.freed == 0
                    ? fmt::format("regard's cache holds nothing of {}", name)
                    : fmt::format("removed {}, freeing {}", name, describe_size(removal.freed)));
  if (!removal.kept.empty()) {
    terminal.note(fmt::format("{} is not regard's to delete, and stays", removal.kept.string()));
  }
  if (!removal.base.empty()) {
    terminal.note(
        fmt::format("its base stays; `regard models remove {}` deletes that", removal.base));
  }
  return kDone;
}

ExitStatus write_model(const Call& call, Terminal& terminal) {
  if (call.output.empty()) fail<UsageError>("regard models export needs -o FILE.json");
  check_not_overwritten({call.options.model}, call.output);
  const fs::path adapter = call.options.adapter;
  for (const std::string& file : adapter.empty() ? Words() : adapter_files_in(adapter))
    check_not_overwritten({adapter / file}, call.output);
  export_model(call.options.model, call.options.adapter,
               call.output == "-" ? "/dev/stdout" : call.output, terminal);
  return kDone;
}

ExitStatus ask_for_a_command(const Call& call, Terminal& /*terminal*/) {
  Words names;
  for (const CLI::App* command : commands_of(*call.command)) names.push_back(command->get_name());
  fail<UsageError>("regard models takes one of these commands: {}", joined(names));
}

}  // namespace

void add_models_command(CLI::App& program, Call& call) {
  CLI::App& models = *program.add_subcommand("models", "List, download, export or remove models");
  define_command(
      models, call, ask_for_a_command,
      {{"regard models pull regard-en-fr", "Get the default model ready for use offline"}});
  CLI::App& list =
      *models.add_subcommand("list", "Show the known models, and which are on this machine");
  CLI::App& pull = *models.add_subcommand("pull", "Download a model and pack its weights");
  CLI::App& write = *models.add_subcommand("export", "Write a model as one file of JSON weights");
  CLI::App& remove = *models.add_subcommand("remove", "Delete a model from regard's cache");
  define_command(list, call, print_models);
  define_command(pull, call, pull_model);
  define_command(
      write, call, write_model,
      {{"regard models export t5-small -o t5-small.json", "Then use it as -m t5-small.json"}});
  define_command(remove, call, delete_model);
  for (CLI::App* command : {&pull, &write, &remove}) {
    add_string(*command, "MODEL", "MODEL", "", call.options.model)->required();
    add_adapter_flag(*command, call);
  }
  add_string(write, "-o,--output", "FILE.json", "The file to write", call.output);
}

}  // namespace regard
