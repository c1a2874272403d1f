#include <histedit.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <csignal>

#include "cli/command.h"
#include "formats/format.h"

namespace regard {
namespace {

bool names_a_file(const std::string& word) {
  std::error_code ignored;
  return fs::exists(word, ignored);
}

std::vector<Input> inputs_of(const Call& call, Terminal& terminal) {
  const Words& words = call.words;
  if (call.inputs.empty()) {
    if (words.empty()) return {Input{}};
    if (words.size() == 1 && fs::path(words[0]).has_extension() && names_a_file(words[0])) {
      terminal.note(fmt::format("this translates the name; for the file, use -i {}", words[0]));
    }
    return {Input{.text = joined(words) + "\n"}};
  }
  // The shell turns -i *.txt into one value and more words.
  if (const auto word = std::ranges::find_if_not(words, names_a_file); word != words.end()) {
    fail<UsageError>("give either TEXT or -i, not both ('{}' is no file)", *word);
  }
  std::vector<Input> inputs;
  for (const Words* paths : {&call.inputs, &words}) {
    for (const std::string& path : *paths) inputs.push_back({path});
  }
  return inputs;
}

// Nothing needs cleaning up: an unfinished output has no name yet, and its journal is on disk.
void mention_resume_on_interrupt() {
  const auto stop = [](int signal) {
    constexpr std::string_view kMessage = "\nregard: stopped; add --resume to go on from here\n";
    [[maybe_unused]] const ssize_t count = ::write(STDERR_FILENO, kMessage.data(), kMessage.size());
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  };
  if (std::signal(SIGINT, stop) == SIG_IGN) std::signal(SIGINT, SIG_IGN);
}

char* prompt_of(EditLine* editor) {
  void* prompt = nullptr;
  el_get(editor, EL_CLIENTDATA, &prompt);
  return static_cast<char*>(prompt);
}

// Translates lines from a person, with editing and a history that is never written to disk.
void converse(FileOptions files, const Translator& translator, Terminal& terminal) {
  terminal.note("type a sentence and press Enter; Ctrl-D leaves");
  std::string prompt = translator.source_language() + ">" + translator.target_language() + " ";
  // libedit drops accented letters in any other locale, and we read UTF-8 whatever LC_ALL says.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  files.encoding.clear();
  const std::unique_ptr<History, void (*)(History*)> lines(history_init(), history_end);
  // It draws on standard error, which leaves standard output to the translations.
  const std::unique_ptr<EditLine, void (*)(EditLine*)> owner(
      el_init("regard", stdin, stderr, stderr), el_end);
  if (!lines || !owner) throw std::bad_alloc();
  EditLine* editor = owner.get();
  constexpr int kRememberedLines = 1000;
  HistEvent event;
  history(lines.get(), &event, H_SETSIZE, kRememberedLines);
  history(lines.get(), &event, H_SETUNIQUE, 1);
  el_set(editor, EL_CLIENTDATA, prompt.data());
  el_set(editor, EL_PROMPT, prompt_of);
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_HIST, history, lines.get());
  el_set(editor, EL_SIGNAL, 1);  // so that Ctrl-C leaves the terminal as it was
  el_set(editor, EL_BIND, "\033[3~", "ed-delete-next-char", nullptr);
  el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_source(editor, nullptr);  // the user's ~/.editrc

  int length = 0;
  for (const char* line; (line = el_gets(editor, &length)) != nullptr && length > 0;) {
    if (*line != '\n') history(lines.get(), &event, H_ENTER, line);
    files.inputs = {Input{.text = line}};
    translate_files(translator, files, terminal);
  }
  std::fputc('\n', stderr);
}

ExitStatus translate(const Call& call, Terminal& terminal) {
  const Options& options = call.options;
  FileOptions files = call.files;
  files.inputs = inputs_of(call, terminal);
  files.output = call.output;
  Words read = options.memory;
  read.insert(read.end(), {options.model, options.glossary});
  for (const std::string& path : read) {
    if (!path.empty()) check_not_overwritten({path}, files.output);
  }

  if (!is_standard_output(files.output)) {
    mention_resume_on_interrupt();
  } else if (call.inputs.empty() && call.words.empty() && ::isatty(STDIN_FILENO) == 1 &&
             (files.format.empty() || files.format == default_format().name)) {
    files.inputs.clear();
    translate_files(options, files, terminal);  // refuses a wrong call before the model is loaded
    converse(files, Translator(options, terminal), terminal);
    return kDone;
  }

  const FileSummary summary = translate_files(options, files, terminal);
  for (const std::string& line : summary.outdated) Output({}, terminal).write(line + "\n");
  if (call.strict && summary.flagged > 0) {
    fail("--strict: {} {} flagged", summary.flagged,
         summary.flagged == 1 ? "translation was" : "translations were");
  }
  return summary.complete && summary.outdated.empty() ? kDone : kFailed;
}

void define_translate(CLI::App& command, Call& call) {
  define_command(
      command, call, translate,
      {{R"(regard "The door is open.")", "Translate a sentence into French"},
       {"regard --to de -m t5-small < english > german",
        "One line for each line, into German, with the quick model"},
       {"regard -i docs/ -o docs-fr/", "Translate a folder of documents, keeping their markup"},
       {"regard -i big.en -o big.fr --resume", "Go on with a batch that was stopped"},
       {"regard", "Translate at a prompt"}});
  FileOptions& files = call.files;
  add_text_arguments(command);
  add_list(command, "-i,--input", "PATH", "A file or folder to translate; may be repeated",
           call.inputs);
  add_string(command, "-o,--output", "PATH",
             "The file or folder to write (default: standard output)", call.output);
  add_choice(command, "--format", format_names(),
             "How to read the input (default: by the extension, else lines)",
             [&](const std::string& name) { files.format = name; });
  add_encoding_flag(command, call);
  add_list(command, "--include", "PATTERN",
           "In a folder, also translate these files, as in '*.json'", files.include);
  add_list(command, "--columns", "NAME,...",
           "In a table, the columns to translate, by heading or letter (default: cells with prose)",
           files.columns)
      ->delimiter(',');
  command.add_flag("--force", files.force,
                   "Translate afresh, and replace any file that is in the way");
  command.add_flag("--check", files.check,
                   "Write nothing; list what is missing or stale, and exit with 1 if any is");
  add_memory_flag(command, call);
  command.add_flag("--resume", files.resume, "Go on with a batch that was stopped");
  command.add_flag("--jsonl", files.jsonl,
                   "Print JSON for each line: source, translation, confidence, warnings");
  add_number(
      command, "--alternatives", "N", "Also give up to N other translations",
      [&](int number) { call.options.alternatives = number; }, CLI::Range(0, kMostAlternatives));
  command.add_flag("--strict", call.strict, "Exit with 1 if any translation has a warning");
  add_model_flags(command, call);
}

}  // namespace

void add_translate_command(CLI::App& program, Call& call) {
  define_translate(
      *program.add_subcommand("translate", "Translate text, standard input, files or folders"),
      call);
  define_translate(program, call);
}

}  // namespace regard
