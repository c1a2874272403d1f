#include "views/query_trace.h"

#include <fmt/format.h>

#include "base/error.h"
#include "views/head_finder.h"
#include "views/json_text.h"

namespace regard {
namespace {

class QueryTracer : public AttentionObserver {
 public:
  explicit QueryTracer(QueryTrace& trace) : trace_(trace) {}

  void observe(const AttentionEvent& event) override {
    const auto [kind, layer, head] = trace_.head;
    if (event.kind != kind || event.layer != layer || event.position != trace_.token) return;
    const auto row = [&](int index) {
      const std::span<const float> numbers = event.row(index);
      return QueryTrace::Vector(numbers.begin(), numbers.end());
    };
    switch (event.stage) {
      case AttentionStage::dot_products:
        trace_.query = event.query(head);
        for (int key = 0; key < event.key_count(); ++key) {
          trace_.keys.push_back(event.key(head, key));
          trace_.values.push_back(event.value(head, key));
        }
        trace_.dot_products = row(head);
        break;
      case AttentionStage::scaled:
        trace_.scale = event.scale;
        trace_.position_bias = event.position_bias(head);
        trace_.scaled = row(head);
        break;
      case AttentionStage::masked:
        trace_.masked = row(head);
        break;
      case AttentionStage::weights:
        trace_.weights = row(head);
        break;
      case AttentionStage::heads:
        for (int index = 0; index < event.rows; ++index) trace_.heads.push_back(row(index));
        break;
      case AttentionStage::projected:
        trace_.projected = row(0);
        break;
    }
  }

 private:
  QueryTrace& trace_;
};

int query_position(const Sentence& sentence, AttentionKind kind, const std::string& token) {
  const Side side = side_of_queries(kind);
  const std::vector<int> tokens = token.empty() ? tokens_at(sentence, side, {0, std::string::npos})
                                                : tokens_named(sentence, side, token);
  if (tokens.empty() && !token.empty()) {
    fail<UsageError>("the {}'s input has no '{}'; it has tokens 0 to {}: {}",
                     kind == AttentionKind::encoder ? "encoder" : "decoder", token,
                     sentence.queries(kind).size() - 1, token_listing(sentence, side));
  }
  return tokens.empty() ? 0 : tokens.front();
}

}  // namespace

QueryTrace trace_query(const Model& model, const Sentence& sentence, Head head,
                       const std::string& token) {
  QueryTrace trace;
  trace.head = head;
  trace.token = query_position(sentence, head.kind, token);
  trace.prediction =
      model.predictions(*sentence.pass)[head.kind == AttentionKind::encoder ? 0 : trace.token];
  QueryTracer tracer(trace);
  model.replay(*sentence.pass, tracer);
  return trace;
}

std::string trace_as_json(const QueryTrace& trace, const Sentence& sentence) {
  const auto [kind, layer, head] = trace.head;
  std::string json =
      fmt::format(R"({{"version":1,"kind":"{}","layer":{},"head":{},"token":{},"query_tokens":{},)"
                  R"("key_tokens":{},"scale":{})",
                  kind_name(kind), layer, head, trace.token, json_text(sentence.queries(kind)),
                  json_text(sentence.keys(kind)), trace.scale);
  const auto add_vector = [&](std::string_view name, const QueryTrace::Vector& numbers) {
    json += fmt::format(",\n\"{}\":", name);
    append_json_numbers(json, numbers);
  };
  const auto add_matrix = [&](std::string_view name, const std::vector<QueryTrace::Vector>& rows) {
    json += fmt::format(",\n\"{}\":", name);
    append_json_array(json, std::ssize(rows),
                      [&](int row) { append_json_numbers(json, rows[row]); });
  };
  add_vector("query", trace.query);
  add_matrix("keys", trace.keys);
  add_matrix("values", trace.values);
  add_vector("dot_products", trace.dot_products);
  add_vector("position_bias", trace.position_bias);
  add_vector("scaled", trace.scaled);
  add_vector("masked", trace.masked);
  add_vector("weights", trace.weights);
  add_matrix("heads", trace.heads);
  add_vector("projected", trace.projected);
  return json + fmt::format(",\n\"next\":{}}}\n", json_text(prediction_json(trace.prediction)));
}

}  // namespace regard
