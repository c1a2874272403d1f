// What the commands share. Each declares its flags on a CLI11 App, which parses them, and from
// which the help, the manual page and the shell completions are made.
#pragma once

#include <CLI/App.hpp>

#include "cli/terminal.h"
#include "documents/streams.h"
#include "server/gate.h"
#include "views/head_choice.h"

namespace regard {

using Words = std::vector<std::string>;

inline constexpr const char* kGeneralGroup = "Flags of every command";

enum ExitStatus { kDone = 0, kFailed = 1, kWrongCall = 2 };

struct Call;
using Action = ExitStatus (*)(const Call&, Terminal&);

// What the user asked for. Each flag is stored here, and its help says what it means.
struct Call {
  CLI::App* command = nullptr;
  Action action = nullptr;
  Words words;  // the TEXT arguments
  Words inputs;
  std::string output;
  FileOptions files;  // all but its inputs and output
  Options options;
  bool quiet = false;
  std::string generate;

  bool strict = false;  // translate
  std::string target;   // attention, explain and align
  std::string target_file;
  bool tags = false;  // align
  HeadChoice head;    // attention and explain
  std::string view;
  std::string token;  // the query
  std::string key;    // heads
  int top = 10;
  std::optional<int> sentence;
  bool json = false;
  std::string host = "127.0.0.1";  // serve
  int port = 5000;
  std::string api_key_file;
  Gate gate;
  Words more_models;
};

// Each is in NAME_command.cpp. The first also gives the program itself translate's flags.
void add_translate_command(CLI::App& program, Call& call);
void add_attention_command(CLI::App& program, Call& call);
void add_explain_command(CLI::App& program, Call& call);
void add_heads_command(CLI::App& program, Call& call);
void add_align_command(CLI::App& program, Call& call);
void add_serve_command(CLI::App& program, Call& call);
void add_models_command(CLI::App& program, Call& call);

struct Example {
  std::string command;
  std::string meaning;
};

// Makes `action` the one to run when `command` is the last one named. Call it before adding flags.
void define_command(CLI::App& command, Call& call, Action action,
                    const std::vector<Example>& examples = {});

// `value_name` stands for the value in the help. It also decides what a shell offers: models for
// MODEL, files for FILE, FOLDER and PATH, and the choices in "int8|fp32". An empty value is
// refused, so that an unset shell variable does not quietly mean the default.
CLI::Option* add_value(CLI::App& command, const std::string& names, const std::string& value_name,
                       const std::string& help, std::function<void(const std::string&)> store);
CLI::Option* add_string(CLI::App& command, const std::string& names, const std::string& value_name,
                        const std::string& help, std::string& target);
// A flag that may be repeated.
CLI::Option* add_list(CLI::App& command, const std::string& names, const std::string& value_name,
                      const std::string& help, Words& target);
CLI::Option* add_choice(CLI::App& command, const std::string& names, const Words& choices,
                        const std::string& help, std::function<void(const std::string&)> store);
// A whole number. Only the model knows the range of a layer or a token, so the range is optional.
CLI::Option* add_number(CLI::App& command, const std::string& names, const std::string& value_name,
                        const std::string& help, std::function<void(int)> store,
                        const CLI::Validator& range = {});

// For the help only: CLI11 never sees the text.
inline void add_text_arguments(CLI::App& command) { command.add_option("TEXT"); }
void add_encoding_flag(CLI::App& command, Call& call);
void add_adapter_flag(CLI::App& command, Call& call);
void add_memory_flag(CLI::App& command, Call& call);
void add_model_flags(CLI::App& command, Call& call);
void add_kind_flag(CLI::App& command, HeadChoice& choice);
void add_head_flags(CLI::App& command, HeadChoice& choice);

// With a space between them. Several TEXT arguments are one text.
std::string joined(const Words& words);

// A command's flags, and the commands under it, in the order in which they were added.
std::vector<const CLI::Option*> flags_of(const CLI::App& command);
inline std::vector<const CLI::App*> commands_of(const CLI::App& command) {
  return command.get_subcommands({});
}
// The program and all the commands under it, each before its own commands.
std::vector<CLI::App*> every_command(CLI::App& program);
std::string full_name(const CLI::App& command);  // such as "regard models pull"

// In manual.cpp: sets the layout of --help, and adds the environment and the exit statuses to it.
void lay_out_help(CLI::App& program);
std::string manual_page(CLI::App& program);
// In completions.cpp: `shell` is "bash", "zsh" or "fish".
std::string completion_script(std::string_view shell, CLI::App& program);

}  // namespace regard
