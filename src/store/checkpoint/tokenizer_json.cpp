// Transformers saves T5's tokenizer as tokenizer.json. That holds the same pieces, scores and
// normalising rules as sentencepiece's own file, which is rebuilt from them here.
#include <bit>

#include "base/ascii.h"
#include "store/checkpoint/checkpoint.h"
#include "store/untrusted.h"

namespace regard {
namespace {

// Writes a protocol buffer. The numbers of the fields are those of sentencepiece_model.proto.
class Message {
 public:
  Message& add(int field, std::string_view bytes) {
    append_varint(field << 3 | 2);
    append_varint(bytes.size());
    bytes_ += bytes;
    return *this;
  }
  Message& add(int field, int number) {
    append_varint(field << 3);
    append_varint(number);
    return *this;
  }
  Message& add(int field, float number) {
    append_varint(field << 3 | 5);
    const auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
    bytes_.append(bytes.data(), bytes.size());
    return *this;
  }
  const std::string& bytes() const { return bytes_; }

 private:
  void append_varint(std::size_t number) {
    for (; number >= 0x80; number >>= 7) bytes_ += static_cast<char>(number | 0x80);
    bytes_ += static_cast<char>(number);
  }

  std::string bytes_;
};

enum PieceType { kNormalPiece = 1, kUnknownPiece = 2, kControlPiece = 3, kBytePiece = 6 };

bool is_control(std::string_view piece) { return is_listed(piece, "<pad> </s> <s>"); }

// Returns the normalising rules among the steps that prepare a text. Any other step must be one
// that sentencepiece takes anyway: tidying spaces, and marking where words start.
std::string rules_in(const Json& step) {
  if (step.is_null()) return {};
  const auto type = step.at("type").get<std::string>();
  std::string rules;
  if (type == "Sequence") {
    for (const Json& part : step.at(step.contains("normalizers") ? "normalizers" : "pretokenizers"))
      rules += rules_in(part);
  } else if (type == "Precompiled") {
    const auto bytes = from_base64(step.at("precompiled_charsmap").get<std::string>());
    if (!bytes) fail("its precompiled_charsmap is not valid base64");
    rules = *bytes;
  } else if (!is_listed(type, "Strip WhitespaceSplit Metaspace") &&
             !(type == "Replace" && step.at("pattern").value("Regex", "") == " {2,}")) {
    fail("it has the step {}, which T5's own tokenizer has not", excerpt(type));
  }
  return rules;
}

std::string sentencepiece_model_of(const Json& tokenizer) {
  const Json& unigram = tokenizer.at("model");
  if (unigram.value("type", "Unigram") != "Unigram") {
    fail("its model is {}, and T5's is Unigram", excerpt(unigram.value("type", "")));
  }
  const bool byte_fallback = unigram.value("byte_fallback", false);
  Message model;
  int id = 0;
  for (const Json& entry : unigram.at("vocab")) {
    const auto piece = entry.at(0).get<std::string>();
    const bool is_byte = byte_fallback && piece.size() == 6 && piece.starts_with("<0x");
    const int type = unigram.at("unk_id") == id++ ? kUnknownPiece
                     : is_control(piece)          ? kControlPiece
                     : is_byte                    ? kBytePiece
                                                  : kNormalPiece;
    model.add(1, Message().add(1, piece).add(2, entry.at(1).get<float>()).add(3, type).bytes());
  }
  const std::string rules = rules_in(tokenizer.value("normalizer", Json())) +
                            rules_in(tokenizer.value("pre_tokenizer", Json()));
  model.add(2, Message().add(35, static_cast<int>(byte_fallback)).bytes());
  return model.add(3, Message().add(2, rules).bytes()).bytes();
}

std::string added_tokens_of(const Json& tokenizer) {
  Json ids = Json::object();
  for (const Json& token : tokenizer.value("added_tokens", Json::array())) {
    const auto content = token.at("content").get<std::string>();
    if (token.value("single_word", false)) fail("its token {} is single_word", excerpt(content));
    ids[content] = token.at("id");
  }
  return ids.dump();
}

}  // namespace

TokenizerFiles as_sentencepiece_files(TokenizerFiles files) {
  const auto file = files.extract("tokenizer.json");
  if (!file || files.contains("spiece.model")) return files;
  const Json tokenizer = parse_json_object(file.mapped(), file.key(), limits::kTokenizerBytes);
  with_context("cannot use tokenizer.json", [&] {
    try {
      files["spiece.model"] = sentencepiece_model_of(tokenizer);
      files["added_tokens.json"] = added_tokens_of(tokenizer);
    } catch (const Json::exception& error) {
      fail("it is malformed: {}", error.what());
    }
  });
  return files;
}

}  // namespace regard
