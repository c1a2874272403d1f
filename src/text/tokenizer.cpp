#include "text/tokenizer.h"

#include <sentencepiece_processor.h>

#include <algorithm>
#include <bitset>
#include <mutex>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "base/ascii.h"
#include "base/error.h"
#include "base/unicode.h"

namespace regard {
namespace {

constexpr std::string_view kWordStart = "▁";
constexpr std::size_t kMaxVocabularyEntries = 1 << 20;

using PieceIds = std::unordered_map<std::string, int>;

PieceIds read_piece_ids(std::string_view text, std::string_view file_name) {
  using Json = nlohmann::json;
  PieceIds ids;
  std::string key;
  ids.reserve(text.size() / 16);
  const auto collect = [&](int depth, Json::parse_event_t event, Json& value) {
    if (depth == 0) return true;
    if (event == Json::parse_event_t::key) {
      key = std::move(value.get_ref<std::string&>());
    } else if (value.is_number_unsigned() && value < kMaxVocabularyEntries) {
      ids[key] = value;
    } else {
      fail("the model's {} gives no valid id for '{}'", file_name, key);
    }
    return false;  // nothing is kept as a JSON value
  };
  if (!Json::parse(text, collect, false).is_object())
    fail("the model's {} is not a JSON object of pieces", file_name);
  return ids;
}

// These stand for no text, and in the user's text they are just characters.
bool is_control(std::string_view piece) {
  return piece.starts_with('<') && is_listed(piece, "<pad> </s> <s>");
}

// Bytes that the model wrote one at a time may make up no character.
void replace_stray_bytes(std::string& text) {
  for (CodePoint c; (c = code_point_at(text, c.end));) {
    if (c.code == 0xFFFD && c.range().of(text) != "\uFFFD")
      text.replace(c.begin, c.end - c.begin, c.end - c.begin, '?');
  }
}

Tokenizers load_tokenizers(const std::map<std::string, std::string>& files) {
  const auto file = [&](const char* name) -> std::string_view {
    if (!files.contains(name)) fail("the model has no tokenizer file {}", name);
    return files.at(name);
  };
  if (!files.contains("source.spm")) {
    const auto both = std::make_shared<const Tokenizer>(
        file("spiece.model"), "", "spiece.model",
        files.contains("added_tokens.json") ? file("added_tokens.json") : "");
    return {both, both};
  }
  const char* target_vocabulary =
      files.contains("target_vocab.json") ? "target_vocab.json" : "vocab.json";
  const auto side = [&](const char* pieces, const char* vocabulary) {
    return std::make_shared<const Tokenizer>(file(pieces), file(vocabulary), pieces);
  };
  return {side("source.spm", "vocab.json"), side("target.spm", target_vocabulary)};
}

}  // namespace

struct Tokenizer::State {
  sentencepiece::SentencePieceProcessor processor;
  PieceIds ids;  // from vocab.json; empty when the ids are sentencepiece's own
  PieceIds added;
  std::bitset<256> starts_added;         // by a token's first byte
  std::vector<std::string_view> pieces;  // by id
  int unknown = 0;

  void number_pieces(const PieceIds& numbered) {
    for (const auto& [piece, id] : numbered) {
      if (id >= std::ssize(pieces)) pieces.resize(id + 1);
      pieces[id] = piece;
    }
  }

  // Empty for an id past the vocabulary's end, such as T5's spare ones.
  std::string_view piece(int id) const {
    return id < std::ssize(pieces) ? pieces[id] : std::string_view();
  }

  // The longest added token that the text starts with, if any.
  const PieceIds::value_type* added_token_at(std::string_view text) const {
    const PieceIds::value_type* longest = nullptr;
    if (!starts_added[static_cast<unsigned char>(text.front())]) return longest;
    for (const auto& token : added) {
      if (text.starts_with(token.first) && (!longest || token.first.size() > longest->first.size()))
        longest = &token;
    }
    return longest;
  }

  int id_in_vocabulary(std::string_view name) const {
    const auto found = ids.find(std::string(name));
    return found == ids.end() ? unknown : found->second;
  }

  void encode(Range part, TokenizedText& tokens) const {
    const sentencepiece::ImmutableSentencePieceText encoded =
        processor.EncodeAsImmutableProto(part.of(tokens.text));
    for (std::size_t i = 0; i < encoded.pieces_size(); ++i) {
      const auto found = encoded.pieces(static_cast<int>(i));
      tokens.ids.push_back(ids.empty() ? static_cast<int>(found.id())
                                       : id_in_vocabulary(found.piece()));
      tokens.ranges.push_back(Range{found.begin(), found.end()}.shifted(part.begin));
    }
  }
};

Tokenizer::Tokenizer(std::string_view sentencepiece_model, std::string_view vocabulary,
                     std::string_view file_name, std::string_view added_tokens)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  if (!state.processor.LoadFromSerializedProto(sentencepiece_model).ok()) {
    fail("the model's {} is damaged; fetch or export the model again", file_name);
  }
  if (vocabulary.empty()) {
    state.unknown = state.processor.unk_id();
    for (int id = 0; id < state.processor.GetPieceSize(); ++id)
      state.pieces.emplace_back(state.processor.IdToPiece(id));
  } else {
    state.ids = read_piece_ids(vocabulary, "vocab.json");
    if (!state.ids.contains("<unk>")) fail("the model's vocab.json has no <unk>");
    state.unknown = state.ids.at("<unk>");
    state.number_pieces(state.ids);
  }
  if (!added_tokens.empty()) state.added = read_piece_ids(added_tokens, "added_tokens.json");
  std::erase_if(state.added, [&](const auto& token) {
    return token.first.empty() || is_control(token.first) || token.second == state.unknown;
  });
  state.number_pieces(state.added);
  for (const auto& [token, id] : state.added)
    state.starts_added[static_cast<unsigned char>(token.front())] = true;
}

Tokenizer::~Tokenizer() = default;

TokenizedText Tokenizer::encode(std::string_view text) const {
  TokenizedText tokens{std::string(text), {}, {}};
  std::size_t begin = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (const auto* token = state_->added_token_at(text.substr(at))) {
      state_->encode({begin, at}, tokens);
      begin = at + token->first.size();
      tokens.ids.push_back(token->second);
      tokens.ranges.push_back({std::exchange(at, begin), begin});
    } else {
      ++at;
    }
  }
  state_->encode({begin, text.size()}, tokens);
  return tokens;
}

TokenizedText Tokenizer::decode(std::span<const int> ids) const {
  TokenizedText tokens{{}, {ids.begin(), ids.end()}, {}};
  std::string& text = tokens.text;
  for (const int id : ids) {
    const std::size_t begin = text.size();
    std::string_view piece = id == state_->unknown ? " ⁇ " : state_->piece(id);
    if (is_control(piece) || piece.starts_with("<extra_id_")) piece = {};
    if (piece.starts_with("<0x") && state_->processor.IsByte(state_->processor.PieceToId(piece))) {
      text += static_cast<char>(std::stoi(std::string(piece.substr(1)), nullptr, 16));
      piece = {};
    }
    for (std::size_t at; (at = piece.find(kWordStart)) != std::string_view::npos;) {
      text += piece.substr(0, at);
      if (!text.empty()) text += ' ';
      piece.remove_prefix(at + kWordStart.size());
    }
    text += piece;
    tokens.ranges.push_back({begin, text.size()});
  }
  replace_stray_bytes(text);
  return tokens;
}

int Tokenizer::size() const { return static_cast<int>(state_->pieces.size()); }

int Tokenizer::unknown_id() const { return state_->unknown; }

std::string Tokenizer::piece(int id) const {
  const std::string_view piece = state_->piece(id);
  return piece.empty() ? fmt::format("<{}>", id) : std::string(piece);
}

std::optional<int> Tokenizer::find(std::string_view piece) const {
  if (state_->ids.empty()) {
    const int id = state_->processor.PieceToId(piece);
    if (state_->piece(id) == piece) return id;
  }
  const PieceIds& others = state_->ids.empty() ? state_->added : state_->ids;
  const auto found = others.find(std::string(piece));
  return found == others.end() ? std::nullopt : std::optional(found->second);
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

std::vector<int> Tokenizer::commonest_first() const {
  const sentencepiece::SentencePieceProcessor& processor = state_->processor;
  std::vector<std::pair<float, int>> ranked;
  for (int own = 0; own < processor.GetPieceSize(); ++own) {
    if (const auto id = find(processor.IdToPiece(own)))
      ranked.emplace_back(-processor.GetScore(own), *id);
  }
  std::ranges::sort(ranked);
  std::vector<int> ids(ranked.size());
  std::ranges::transform(ranked, ids.begin(), [](const auto& entry) { return entry.second; });
  return ids;
}

Tokenizers Tokenizers::from_files(const std::map<std::string, std::string>& files) {
  // Loading takes most of a start, so a model shares the tokenizers of one that is still loaded.
  static std::mutex mutex;
  static std::map<std::vector<std::size_t>, std::array<std::weak_ptr<const Tokenizer>, 2>> loaded;
  std::vector<std::size_t> hashes;
  const std::hash<std::string> hash;
  for (const auto& [name, content] : files)
    hashes.insert(hashes.end(), {hash(name), hash(content)});
  const std::lock_guard lock(mutex);
  auto& [source, target] = loaded[hashes];
  Tokenizers both{source.lock(), target.lock()};
  if (!both.source || !both.target) both = load_tokenizers(files);
  source = both.source;
  target = both.target;
  return both;
}

}  // namespace regard
