#include "text/tokenizer.h"

#include <sentencepiece_processor.h>

#include <nlohmann/json.hpp>
#include <unordered_map>

#include "base/error.h"

namespace regard {
namespace {

constexpr std::string_view kWordStart = "▁";
constexpr std::size_t kMaxVocabularyEntries = 1 << 20;

}  // namespace

struct Tokenizer::State {
  sentencepiece::SentencePieceProcessor processor;
  // From vocab.json; both are empty when the ids are sentencepiece's own.
  std::unordered_map<std::string, int> ids;
  std::vector<std::string_view> pieces;
  int unknown = 0;

  void read_vocabulary(std::string_view text) {
    using Json = nlohmann::json;
    std::string key;
    ids.reserve(text.size() / 16);
    const auto collect = [&](int depth, Json::parse_event_t event, Json& value) {
      if (depth == 0) return true;
      if (event == Json::parse_event_t::key) {
        key = std::move(value.get_ref<std::string&>());
      } else if (value.is_number_unsigned() && value < kMaxVocabularyEntries) {
        ids[key] = value;
      } else {
        fail("the model's vocab.json gives no valid id for '{}'", key);
      }
      return false;  // nothing is kept as a JSON value
    };
    if (!Json::parse(text, collect, false).is_object() || !ids.contains("<unk>")) {
      fail("the model's vocab.json is not a JSON object of pieces that includes <unk>");
    }
    for (const auto& [piece, id] : ids) {
      if (id >= std::ssize(pieces)) pieces.resize(id + 1);
      pieces[id] = piece;
    }
    unknown = ids.at("<unk>");
  }

  // Empty for an id past the vocabulary's end, such as T5's spare ones.
  std::string_view piece(int id) const {
    if (!ids.empty()) return id < std::ssize(pieces) ? pieces[id] : std::string_view();
    return id < processor.GetPieceSize() ? processor.IdToPiece(id) : std::string_view();
  }
};

Tokenizer::Tokenizer(std::string_view sentencepiece_model, std::string_view vocabulary,
                     std::string_view file_name)
    : state_(std::make_unique<State>()) {
  if (!state_->processor.LoadFromSerializedProto(sentencepiece_model).ok()) {
    fail("the model's {} is damaged; fetch or export the model again", file_name);
  }
  state_->unknown = state_->processor.unk_id();
  if (!vocabulary.empty()) state_->read_vocabulary(vocabulary);
}

Tokenizer::~Tokenizer() = default;

TokenizedText Tokenizer::encode(std::string_view text) const {
  TokenizedText tokens{std::string(text), {}, {}};
  const sentencepiece::ImmutableSentencePieceText encoded =
      state_->processor.EncodeAsImmutableProto(text);
  for (std::size_t i = 0; i < encoded.pieces_size(); ++i) {
    const auto piece = encoded.pieces(static_cast<int>(i));
    tokens.ids.push_back(state_->ids.empty() ? static_cast<int>(piece.id())
                                             : find(piece.piece()).value_or(state_->unknown));
    tokens.ranges.push_back({piece.begin(), piece.end()});
  }
  return tokens;
}

TokenizedText Tokenizer::decode(std::span<const int> ids) const {
  TokenizedText tokens{{}, {ids.begin(), ids.end()}, {}};
  std::string& text = tokens.text;
  for (const int id : ids) {
    const std::size_t begin = text.size();
    std::string_view piece = id == state_->unknown ? " ⁇ " : state_->piece(id);
    if (piece == "<pad>" || piece == "</s>" || piece == "<s>") piece = {};
    for (std::size_t at; (at = piece.find(kWordStart)) != std::string_view::npos;) {
      text += piece.substr(0, at);
      if (!text.empty()) text += ' ';
      piece.remove_prefix(at + kWordStart.size());
    }
    text += piece;
    tokens.ranges.push_back({begin, text.size()});
  }
  return tokens;
}

int Tokenizer::size() const {
  return state_->ids.empty() ? state_->processor.GetPieceSize()
                             : static_cast<int>(state_->pieces.size());
}

int Tokenizer::unknown_id() const { return state_->unknown; }

std::string Tokenizer::piece(int id) const {
  const std::string_view piece = state_->piece(id);
  return piece.empty() ? fmt::format("<{}>", id) : std::string(piece);
}

std::optional<int> Tokenizer::find(std::string_view piece) const {
  if (state_->ids.empty()) {
    const int id = state_->processor.PieceToId(piece);
    return state_->piece(id) == piece ? std::optional(id) : std::nullopt;
  }
  const auto found = state_->ids.find(std::string(piece));
  return found == state_->ids.end() ? std::nullopt : std::optional(found->second);
}

float Tokenizer::score(std::string_view text) const {
  constexpr float kUnknownScore = -30;  // sentencepiece stores 0 for it
  const sentencepiece::SentencePieceProcessor& processor = state_->processor;
  float total = 0;
  for (const int id : processor.EncodeAsIds(text)) {
    total += processor.IsUnknown(id) ? kUnknownScore : processor.GetScore(id);
  }
  return total;
}

Tokenizers Tokenizers::from_files(const std::map<std::string, std::string>& files) {
  const auto file = [&](const char* name) -> std::string_view {
    if (!files.contains(name)) fail("the model has no tokenizer file {}", name);
    return files.at(name);
  };
  if (!files.contains("source.spm")) {
    const auto both = std::make_shared<const Tokenizer>(file("spiece.model"), "");
    return {both, both};
  }
  const char* target_vocabulary =
      files.contains("target_vocab.json") ? "target_vocab.json" : "vocab.json";
  const auto side = [&](const char* pieces, const char* vocabulary) {
    return std::make_shared<const Tokenizer>(file(pieces), file(vocabulary), pieces);
  };
  return {side("source.spm", "vocab.json"), side("target.spm", target_vocabulary)};
}

}  // namespace regard
