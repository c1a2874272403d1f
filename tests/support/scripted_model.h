// Text handling around a function that plays the model, so that a test can stage any fault.
#pragma once

#include <bit>
#include <deque>
#include <functional>

#include "translate/text_job.h"

namespace regard {

// A sentencepiece file with single characters and a few words. Like T5's, it lacks œ, À and braces.
inline std::string small_sentencepiece_model() {
  std::string file;
  const auto add = [&](std::string_view piece, float score, char type) {
    const auto number = std::bit_cast<std::array<char, 4>>(score);
    std::string entry = "\x0A" + std::string(1, static_cast<char>(piece.size()));
    entry.append(piece).append("\x15").append(number.data(), number.size()).append({'\x18', type});
    file.append("\x0A").append(1, static_cast<char>(entry.size())).append(entry);
  };
  add("<unk>", 0, 2);
  constexpr std::string_view kCharacters =
      "▁abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
      "!\"#$%&'()*+,-./:;=>?@[]_|«»“”’•€àâçéèêîôùûÉ"
      "请打开文件并保存设置门着的他走了你好天年月日万こんにちはと言ったก่อนไปบ้า。，「」";
  for (CodePoint c; (c = code_point_at(kCharacters, c.end));) add(c.range().of(kCharacters), -8, 1);
  for (const char* word : {"the", "The", "door", "is", "open", "in", "Paris", "NASA", "page",
                           "status", "very", "cook", "Andrew", "shops"}) {
    add(std::string("▁") + word, -6, 1);
  }
  return file;
}

class ScriptedModel {
 public:
  // From a request to the output, in which ⁇ is the unknown token.
  using Script = std::function<std::string(const PassRequest&)>;

  explicit ScriptedModel(std::string_view to = "fr", std::string_view glossary = {},
                         std::string_view from = "en")
      : context{{tokenizer_, from, false}, {tokenizer_, to, false}, profile} {
    if (!glossary.empty()) glossary_ = {glossary, context.source.rules(), context.target.rules()};
  }

  Translation translate(const Source& source, const Script& script) {
    inputs.clear();
    std::deque<std::pair<PassRequest, PassCallback>> queue;
    const auto enqueue = [&](const PassRequest& request, PassCallback callback) {
      queue.emplace_back(request, std::move(callback));
    };
    std::future<Translation> translation;
    const auto job =
        std::make_shared<TextJob>(source, TextJob::Setup{context, glossary_, enqueue},
                                  [&](auto outcome) { translation = std::move(outcome); });
    job->prepare();
    job->start();
    for (; !queue.empty(); queue.pop_front()) {
      const PassRequest& request = queue.front().first;
      inputs.push_back(request.input);
      queue.front().second(
          outcome_of([&] { return std::vector{result(request.input, script(request))}; }));
    }
    return translation.get();
  }

  // The model gives these outputs in turn, and then the last again.
  std::string translate(const std::string& text, const std::vector<std::string>& outputs) {
    last = translate(Source{text}, [&](const PassRequest&) {
      return outputs[std::min(inputs.size(), outputs.size()) - 1];
    });
    return last.text;
  }

 private:
  PassResult result(const std::string& input, const std::string& output) const {
    const TokenizedText source = tokenizer_.encode(input);
    const TokenizedText target = tokenizer_.decode(tokenizer_.encode(output).ids);
    return {
        {input, target.text, source.ids, target.ids, {source.ranges, target.ranges, 0, {}}, {}, {}},
        std::vector<float>(target.ids.size() + 1, -0.1F)};
  }

  Tokenizer tokenizer_{small_sentencepiece_model(), ""};
  Glossary glossary_;

 public:
  Profile profile{.pairs = {},
                  .max_source_tokens = 512,
                  .reliable_source_tokens = 200,
                  .output_stop = 300,
                  .short_text_prefix = "• ",
                  .phrase_prefix = "• "};
  TextContext context;
  std::vector<std::string> inputs;  // of the last translation
  Translation last;
};

}  // namespace regard
