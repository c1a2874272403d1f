// A request's parameters. The first line is its content type, and the second its query.
#include "server/parameters.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view rest(reinterpret_cast<const char*>(data), size);
  regard::HttpCall call;
  for (std::string* line : {&call.content_type, &call.query}) {
    *line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line->size() + 1));
  }
  call.body = rest;
  try {
    const regard::Parameters parameters(call);
    parameters.number("alternatives", 16);
    parameters.flag("alignment");
    // Dumping throws for text that is not UTF-8.
    nlohmann::json(parameters.texts("q")).dump();
  } catch (const regard::Error&) {
  }
  return 0;
}
