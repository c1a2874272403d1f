#include "cli/prompt.h"

#include <histedit.h>

#include <clocale>
#include <cstdio>
#include <new>

namespace regard {
namespace {

EditLine* new_editor() {
  // libedit drops accented letters in any other locale, and we read UTF-8 whatever LC_ALL says.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  // It draws on standard error, which leaves standard output to the translations.
  return el_init("regard", stdin, stderr, stderr);
}

char* label_of_editor(EditLine* editor) {
  void* label = nullptr;
  el_get(editor, EL_CLIENTDATA, &label);
  return static_cast<char*>(label);
}

}  // namespace

Prompt::Prompt(std::string label)
    : label_(std::move(label)),
      history_(history_init(), history_end),
      editor_(new_editor(), el_end) {
  if (!history_ || !editor_) throw std::bad_alloc();
  constexpr int kRememberedLines = 1000;
  HistEvent event;
  history(history_.get(), &event, H_SETSIZE, kRememberedLines);
  history(history_.get(), &event, H_SETUNIQUE, 1);
  EditLine* editor = editor_.get();
  el_set(editor, EL_CLIENTDATA, label_.data());
  el_set(editor, EL_PROMPT, label_of_editor);
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_HIST, history, history_.get());
  el_set(editor, EL_SIGNAL, 1);  // so that Ctrl-C leaves the terminal as it was
  el_set(editor, EL_BIND, "\033[3~", "ed-delete-next-char", nullptr);
  el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_source(editor, nullptr);  // the user's ~/.editrc
}

std::optional<std::string> Prompt::read() {
  int length = 0;
  const char* line = el_gets(editor_.get(), &length);
  if (line == nullptr || length <= 0) {
    std::fputc('\n', stderr);
    return std::nullopt;
  }
  HistEvent event;
  if (*line != '\n') history(history_.get(), &event, H_ENTER, line);
  return line;
}

}  // namespace regard
