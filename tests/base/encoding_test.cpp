#include "base/encoding.h"

#include <gmock/gmock.h>

#include <random>

#include "base/error.h"

namespace regard {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string kSampleText = "Café\n😀";
const std::vector<std::string> kSampleEncodings = {kSampleText, "\xEF\xBB\xBF" + kSampleText,
                                                   "\xFF\xFE\x43\0a\0f\0\xE9\0\n\0\x3D\xD8\0\xDE"s,
                                                   "\xFE\xFF\0C\0a\0f\0\xE9\0\n\xD8\x3D\xDE\0"s};

TEST(Encoding, GivesTheSameTextHoweverTheBytesAreCut) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::string_view bytes = kSampleEncodings[round % kSampleEncodings.size()];
    TextDecoder decoder;
    std::string text;
    while (!bytes.empty()) {
      const std::string_view piece = bytes.substr(0, random() % 5);
      decoder.decode(piece, false, text);
      bytes.remove_prefix(piece.size());
    }
    decoder.decode({}, true, text);
    ASSERT_EQ(text, kSampleText);
  }
}

TEST(Encoding, ReadsANamedEncodingUnlessThereIsAMark) {
  EXPECT_EQ(decode_text("\x93\xE9\x94", "windows-1252"), "“é”");
  EXPECT_EQ(decode_text(kSampleEncodings[1], "windows-1252"), kSampleText);
  EXPECT_EQ(decode_text("+/v8 is text"), "+/v8 is text");
  EXPECT_THROW(decode_text("", "klingon"), UsageError);
}

TEST(Encoding, HoldsBackNoWholeLine) {
  std::string text;
  TextDecoder().decode("a\n", false, text);
  EXPECT_EQ(text, "a\n");
}

TEST(Encoding, NamesPositionAndCause) {
  const auto fails_with = [](const std::string& bytes, const std::string& message) {
    EXPECT_THAT([&] { decode_text(bytes); }, ThrowsMessage<Error>(HasSubstr(message)));
  };
  fails_with("one\né\xE9 two", "line 2, column 2: byte 0xE9 is not valid UTF-8");
  fails_with("cut \xC3", "line 1, column 5: byte 0xC3");
  fails_with("a\0b\0"s, "line 1, column 2: a zero byte");
  fails_with(std::string(100'000, '\n') + "\xFF", "line 100001, column 1");
}

}  // namespace
}  // namespace regard
