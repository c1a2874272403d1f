#include "cli/commands.h"

namespace regard {

Command regard_command() {
  return {
      .name = "regard",
      .words = "",
      .summary = "An offline translator that shows its attention",
      .commands =
          {
              translate_command(),
              attention_command(),
              explain_command(),
              align_command(),
              models_command(),
          },
  };
}

}  // namespace regard
