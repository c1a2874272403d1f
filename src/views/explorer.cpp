// The explorer page: the files of explorer/, with each sentence's weights between them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/embedded.h"
#include "base/error.h"
#include "views/arithmetic.h"
#include "views/head_finder.h"
#include "views/heat_map.h"
#include "views/json_text.h"
#include "views/view.h"

namespace regard {
namespace {

constexpr std::size_t kLargestPage = 250'000'000;
// Arithmetic takes twenty times the room of the weights, so only the first sentences have it.
constexpr std::size_t kRoomForArithmetic = 30'000'000;

std::string_view explorer_file(std::string_view name) {
  return views_files().find(fmt::format("src/views/explorer/{}", name))->content;
}

// JSON in a script element. Without a "<", no text in it can close the element or open a comment.
std::string data_element(std::string_view role, const nlohmann::ordered_json& value) {
  std::string element = fmt::format(R"(<script type="application/json" data-holds="{}">)", role);
  for (const char& byte : json_text(value))
    element += byte == '<' ? "\\u003c" : std::string_view(&byte, 1);
  return element + "</script>\n";
}

// Ten-thousandths, five bits to a character from the lowest, with 32 added when more follow. Most
// weights are tiny and take one character. unpack() in weights.js reads them.
void pack_weights(std::string& text, std::span<const float> weights) {
  for (const float weight : weights) {
    long units = std::lround(weight * 10000);
    for (; units >= 32; units /= 32) text += static_cast<char>('?' + 32 + units % 32);
    text += static_cast<char>('?' + units);
  }
}

std::string model_element(const Translator& translator, const HeadChoice& choice) {
  const Head first = choose_head(translator.model(), choice);
  std::string overlay;
  for (const auto [layer, head] : choice.overlay)
    overlay += fmt::format("{}{}.{}", overlay.empty() ? "" : ",", layer, head);
  const Model& model = translator.model();
  const ModelShape shape = model.shape();
  std::vector<std::array<int, 2>> aligners;
  for (const auto [layer, head] : model.alignment_heads()) aligners.push_back({layer, head});
  const int layers = shape.decoder_layers;
  return data_element(
      "model",
      {{"name", model.name()},
       {"from", translator.source_language()},
       {"to", translator.target_language()},
       {"heads", shape.heads},
       {"headSize", shape.head_size},
       {"width", shape.width},
       {"feedForwardWidth", shape.feed_forward_width},
       {"vocabulary", shape.vocabulary},
       {"normFirst", shape.norm_first},
       {"hasPositionBias", shape.has_position_bias},
       {"alignmentHeads", aligners},
       {"layers", {{"encoder", shape.encoder_layers}, {"decoder", layers}, {"cross", layers}}},
       {"first",
        {{"kind", kind_name(first.kind)},
         {"layer", first.layer},
         {"head", first.head},
         {"overlay", overlay}}}});
}

// For each word, the positions of its tokens.
std::vector<std::vector<int>> tokens_of_words(const Sentence& sentence, Side side) {
  const Alignment& alignment = sentence.whole->alignment;
  const WordRun run = side == Side::source ? sentence.source_words : sentence.target_words;
  std::vector<std::vector<int>> tokens;
  for (int i = run.first; i < run.end; ++i)
    tokens.push_back(
        tokens_at(sentence, side,
                  (side == Side::source ? alignment.source_words : alignment.target_words)[i]));
  return tokens;
}

std::string words_element(const Model& model, const Sentence& sentence) {
  const std::vector<Range>& places = sentence.pass->attention.source;
  const auto prompt =
      std::find_if_not(places.begin(), places.end() - 1, std::mem_fn(&Range::empty)) -
      places.begin();
  auto predictions = nlohmann::ordered_json::array();
  for (const Prediction& prediction : model.predictions(*sentence.pass))
    predictions.push_back(prediction_json(prediction));
  const HeatMap words = word_map(sentence);
  std::string weights;
  pack_weights(weights, words.weights);
  return data_element("sentence", {{"source", sentence.source},
                                   {"translation", sentence.translation},
                                   {"sourceWords", words.columns},
                                   {"targetWords", words.rows},
                                   {"wordWeights", weights},
                                   {"sourceTokens", sentence.source_tokens},
                                   {"targetTokens", sentence.target_tokens},
                                   {"sourceIds", sentence.pass->source_ids},
                                   {"targetIds", sentence.pass->target_ids},
                                   {"promptTokens", prompt},
                                   {"sourceWordTokens", tokens_of_words(sentence, Side::source)},
                                   {"targetWordTokens", tokens_of_words(sentence, Side::target)},
                                   {"predictions", predictions}});
}

// For each kind [layers, heads, queries, keys], without the masked cells.
std::string weights_elements(const Model& model, const Sentence& sentence) {
  const AttentionWeights weights = model.attention(*sentence.pass);
  std::string html;
  for (const AttentionKind kind : kAttentionKinds) {
    html += fmt::format(R"(<script type="text/plain" data-holds="{}">)", kind_name(kind));
    for (int layer = 0; layer < model.shape().layers(kind); ++layer) {
      for (int head = 0; head < model.shape().heads; ++head) {
        for (int query = 0; query < std::ssize(sentence.queries(kind)); ++query) {
          const std::span<const float> row = weights.row({kind, layer, head}, query);
          pack_weights(html, kind == AttentionKind::decoder ? row.first(query + 1) : row);
        }
      }
    }
    html += "</script>\n";
  }
  return html;
}

std::string arithmetic_elements(const Model& model, const Sentence& sentence) {
  std::string html;
  for (const std::string& layer : packed_arithmetic(model, sentence))
    html += R"(<script type="text/plain" data-holds="arithmetic">)" + layer + "</script>\n";
  return html;
}

}  // namespace

void write_explorer(const Translator& translator, const HeadChoice& choice,
                    const EachSentence& each_sentence, const Writer& write) {
  const std::string about_model = model_element(translator, choice);
  std::string_view page = explorer_file("explorer.html");  // what is still to be written
  const auto copy_page_until = [&](std::string_view mark) {
    const std::size_t position = page.find(mark);
    write(page.substr(0, position));
    page.remove_prefix(position + mark.size());
  };
  copy_page_until("<!-- style -->");
  write(fmt::format("<style>\n{}{}</style>", explorer_file("theme.css"),
                    explorer_file("explorer.css")));
  copy_page_until("<!-- data -->");
  write(about_model);
  std::size_t size = 0;
  each_sentence([&](const Sentence& sentence) {
    const Model& model = translator.model();
    std::string data = words_element(model, sentence) + weights_elements(model, sentence);
    if (size + data.size() < kRoomForArithmetic) data += arithmetic_elements(model, sentence);
    size += data.size();
    if (size > kLargestPage) {
      fail("the page would pass {} MB at line {}; give fewer sentences, or write a .json dump",
           kLargestPage / 1'000'000, sentence.line);
    }
    write(data);
  });
  copy_page_until("<!-- script -->");
  write("<script type=\"module\">\n");
  for (const char* name :
       {"weights.js", "arithmetic.js", "drawing.js", "words.js", "diagram.js", "parts.js",
        "head.js", "why.js", "finder.js", "decoding.js", "explorer.js"}) {
    write(explorer_file(name));
  }
  write("</script>");
  write(page);
}

std::string explorer_page(const Translator& translator, const std::string& text,
                          const std::optional<std::string>& target, const std::stop_token& stop) {
  const Translation translation = translate_aligned(translator, text, target, stop);
  if (translation.passes.empty()) fail("{}", kNothingRead);
  const EachSentence sentences = [&](const auto& show) {
    for (const Sentence& sentence : sentences_of(translator.model(), 1, text, translation)) {
      if (stop.stop_requested()) throw Cancelled();
      show(sentence);
    }
  };
  std::string page;
  write_explorer(translator, {}, sentences, [&](std::string_view part) { page += part; });
  return page;
}

}  // namespace regard
