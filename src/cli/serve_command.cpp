#include <CLI/Validators.hpp>

#include "base/ascii.h"
#include "base/environment.h"
#include "cli/command.h"
#include "server/api.h"
#include "server/server.h"

namespace regard {
namespace {

// There is no flag for the key itself, since every user of a machine can read a command line.
std::string api_key(const Call& call) {
  if (call.api_key_file.empty()) return environment("REGARD_API_KEY").value_or("");
  const std::string text = with_context(call.api_key_file, [&] {
    return decode_side_file(read_file(call.api_key_file), "it as UTF-8");
  });
  const std::string_view key = without_white_edges(text, {0, text.size()}).of(text);
  if (key.empty() || key.find('\n') != kNowhere)
    fail<UsageError>("{} must hold the key, on one line", call.api_key_file);
  return std::string(key);
}

ExitStatus serve(const Call& call, Terminal& terminal) {
  std::string key = api_key(call);
  if (key.empty() && !Server::is_loopback(call.host)) {
    fail<UsageError>(
        "other machines could reach {}, so it needs a key; give --api-key-file, or set "
        "REGARD_API_KEY",
        call.host);
  }
  // First, so that a port that is taken does not wait for a download.
  Server server(call.host, call.port, call.gate);
  Translators translators(call.options, call.more_models, terminal);
  Api api(translators, std::move(key));
  server.run(
      api.routes(), [&] { terminal.note("listening on " + server.url()); },
      [&] { return api.awaits_a_client(); });
  return kDone;
}

}  // namespace

void add_serve_command(CLI::App& program, Call& call) {
  CLI::App& command = *program.add_subcommand(
      "serve", "Translate for other programs, with LibreTranslate's API, and in a web page");
  define_command(command, call, serve,
                 {{"regard serve", "Translate into French at http://127.0.0.1:5000"},
                  {"regard serve --also t5-base", "Into German and Romanian too"},
                  {"regard serve --host 0.0.0.0 --api-key-file key.txt", "Serve other machines"}});
  add_string(command, "--host", "ADDRESS", "The address to listen on (default: 127.0.0.1)",
             call.host);
  add_number(
      command, "--port", "N", "The port, or 0 for any that is free (default: 5000)",
      [&](int number) { call.port = number; }, CLI::Range(0, 65535));
  add_string(command, "--api-key-file", "FILE", "Holds the key that requests must bring",
             call.api_key_file);
  add_list(command, "--allow-host", "NAME",
           "A name that clients know this machine by; may be repeated", call.gate.hosts);
  add_list(command, "--allow-origin", "ORIGIN",
           "A site whose pages may call it, as in https://example.org; may be repeated",
           call.gate.origins);
  add_list(command, "--also", "MODEL", "Another model, for more languages; may be repeated",
           call.more_models);
  add_memory_flag(command, call);
  add_model_flags(command, call);
}

}  // namespace regard
