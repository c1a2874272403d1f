#include <fmt/format.h>

#include <utility>

#include "base/threads.h"
#include "views/json_text.h"
#include "views/view.h"

namespace regard {
namespace {

// Printing the numbers takes longer than the model does to find them, so the heads share it out.
void append_layer(std::string& json, const AttentionWeights& weights, AttentionKind kind, int layer,
                  int heads, int queries) {
  std::vector<std::string> printed(heads);
  parallel_for(heads, [&](int head) {
    std::string rows;
    append_json_array(rows, queries, [&](int query) {
      append_json_numbers(rows, weights.row({kind, layer, head}, query));
    });
    printed[head] = std::move(rows);
  });
  append_json_array(json, heads, [&](int head) { json += printed[head]; });
}

}  // namespace

void write_json_dump(const Model& model, const EachSentence& each_sentence, const Writer& write) {
  const int heads = model.shape().heads;
  ThreadPool printers(std::min(heads, model.threads()));
  std::string json =
      fmt::format(R"({{"version":1,"model":{},"sentences":[)", json_text(model.name()));
  std::string_view separator = "\n";
  each_sentence([&](const Sentence& sentence) {
    const AttentionWeights weights = model.attention(*sentence.pass);
    json += std::exchange(separator, ",\n");
    json += fmt::format(
        R"({{"line":{},"source":{},"translation":{},"model_input":{},"model_output":{},)"
        R"("source_tokens":{},"target_tokens":{})",
        sentence.line, json_text(sentence.source), json_text(sentence.translation),
        json_text(sentence.pass->model_input), json_text(sentence.pass->model_output),
        json_text(sentence.source_tokens), json_text(sentence.target_tokens));
    for (const AttentionKind kind : kAttentionKinds) {
      json += fmt::format(R"(,"{}":)", kind_name(kind));
      const int queries = std::ssize(sentence.queries(kind));
      append_json_array(json, model.shape().layers(kind), [&](int layer) {
        printers.run([&] { append_layer(json, weights, kind, layer, heads, queries); });
        write(json);
        json.clear();
      });
    }
    write(std::exchange(json, {}) + '}');
  });
  write(json + "\n]}\n");
}

}  // namespace regard
