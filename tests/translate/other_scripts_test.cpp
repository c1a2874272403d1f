// Text handling for languages that have no rules, and for scripts that write no spaces.
#include <gmock/gmock.h>

#include "support/scripted_model.h"
#include "text/language_tag.h"
#include "text/protect/placeholders.h"

namespace regard {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> parts_of(std::string_view text, const std::vector<Range>& ranges) {
  std::vector<std::string> parts;
  parts.reserve(ranges.size());
  for (const Range range : ranges) parts.emplace_back(range.of(text));
  return parts;
}

TEST(UnspacedScripts, HaveWords) {
  const auto words = [](std::string_view text) { return parts_of(text, words_of(text)); };
  EXPECT_THAT(words("请打开config文件。"), ElementsAre("请", "打开", "config", "文件"));
  EXPECT_THAT(words("กลับบ้าน"), ElementsAre("กลับ", "บ้าน"));
  EXPECT_THAT(words("문을 여세요"), ElementsAre("문을", "여세요"));
}

TEST(UnspacedScripts, EndCodeUnlessTheyAreAStepOfAPath) {
  const auto code = [](std::string_view text) { return parts_of(text, find_literals(text, true)); };
  EXPECT_THAT(code("请打开config.json文件并保存设置。"), ElementsAre("config.json"));
  EXPECT_THAT(code("访问https://a.org/x获取信息，或user_id：好"),
              ElementsAre("https://a.org/x", "user_id"));
  EXPECT_THAT(code("输入/输出设备和I/O设备"), ElementsAre());
  EXPECT_THAT(code("Open /home/张三/notes.txt now"), ElementsAre("/home/张三/notes.txt"));
}

TEST(UnspacedScripts, OnlyCodeAndUnknownWordsAreKeptFromTheModel) {
  ScriptedModel model("en", {}, "zh");
  EXPECT_EQ(model.translate("请打开user_id文件并保存设置。", {"Open the [1] file and save."}),
            "Open the user_id file and save.");
  EXPECT_THAT(model.inputs, ElementsAre("请打开 [1] 文件并保存设置。"));
  EXPECT_EQ(model.translate("请打开龘文件。", {"Open the [1] file."}), "Open the 龘 file.");
  EXPECT_EQ(model.translate("3天", {"3 days"}), "3 days");
}

TEST(UnspacedScripts, InEnglishTheyArePartsOfNames) {
  for (const char* name : {"北京大学图书馆", "千と千尋の神隠し", "微信Pay", "john.田中@example.com",
                           "data/2024年/report.csv", "สวัสดีครับยินดีต้อนรับ"}) {
    ScriptedModel model;
    EXPECT_EQ(
        model.translate(fmt::format("We saw {} yesterday.", name), {"Nous avons vu [1] hier."}),
        fmt::format("Nous avons vu {} hier.", name));
    EXPECT_THAT(model.inputs, ElementsAre("We saw [1] yesterday."));
  }
}

TEST(UnspacedScripts, AnAcronymDoesNotMakeASentenceCapitals) {
  EXPECT_EQ(ScriptedModel("en", {}, "zh").translate("请打开PDF文件。", {"Open the PDF file."}),
            "Open the PDF file.");
}

TEST(UnspacedScripts, SentencesGetTheSpacesOfTheirTarget) {
  EXPECT_EQ(ScriptedModel("en", {}, "zh").translate("他走了。“你好。”", {"He left.", "“Hello.”"}),
            "He left. “Hello.”");
  EXPECT_EQ(ScriptedModel("zh").translate("The door is open. He left.", {"门开着。", "他走了。"}),
            "门开着。他走了。");
}

TEST(UnspacedScripts, ASpaceThatMustBeKeptIsKept) {
  const Translation translation =
      ScriptedModel("zh").translate(Source{"He left. He left.", {{8, 9}}}, [](const auto& asked) {
        return asked.input.find('[') == std::string::npos ? "他走了。" : "";
      });
  ASSERT_EQ(translation.kept.size(), 1U);
  EXPECT_EQ(translation.kept[0].of(translation.text), " ");
}

TEST(UnspacedScripts, KeepTheirOwnPunctuation) {
  EXPECT_EQ(ScriptedModel("ja").translate("\"Hello there.\"", {"「こんにちは。」"}),
            "「こんにちは。」");
  EXPECT_EQ(ScriptedModel("th").translate("Go home first.", {"ไปบ้านก่อน"}), "ไปบ้านก่อน");
  EXPECT_EQ(ScriptedModel("en", {}, "th").translate("ไปบ้านก่อน", {"Go home first."}),
            "Go home first.");
}

TEST(UnspacedScripts, GlossaryTermsAreFoundInsideAClause) {
  ScriptedModel model("en", "source,target\n文件,dossier\n", "zh");
  EXPECT_EQ(model.translate("请打开文件并保存。", {"Open the [1] and save."}),
            "Open the dossier and save.");
}

TEST(LanguagesWithNoRules, TheirOwnWaysWithNumbersAreNotTakenForFaults) {
  for (const auto& [source, output] :
       {std::pair{"It opens on March 5, 2024.", "2024年3月5日开门。"},
        {"He saved 30,000 files.", "他保存了3万文件。"},
        {"He saved 1.2 million files.", "他保存了120万文件。"}}) {
    ScriptedModel model("zh");
    EXPECT_EQ(model.translate(source, {output}), output);
    EXPECT_EQ(model.inputs.size(), 1U);
  }
}

TEST(LanguagesWithNoRules, AChangedNumberIsStillShielded) {
  ScriptedModel model("zh");
  const Translation translation =
      model.translate(Source{"He saved 418 files."}, [](const auto& asked) {
        return asked.input.find("418") != std::string::npos ? "他保存了481文件。"
                                                            : "他保存了23文件。";
      });
  EXPECT_EQ(translation.text, "他保存了418文件。");
  EXPECT_EQ(
      ScriptedModel("en", {}, "zh").translate("2024年3月5日开门。", {"It opens on March 5, 2024."}),
      "It opens on March 5, 2024.");
}

TEST(LanguagesWithNoRules, AreNeverTakenForANeighbour) {
  ScriptedModel model("en", {}, "gl");
  model.translate("El perro de mi hermano come en la cocina todos los dias.", {"The dog eats."});
  EXPECT_THAT(model.inputs, testing::Contains(HasSubstr("perro")));
}

TEST(Calibration, FindsTheCommonPiecesOfAnAlphabeticalVocabulary) {
  const Tokenizer tokenizer(small_sentencepiece_model(),
                            R"({"<unk>": 0, "a": 1, "of the target only": 2, "▁the": 3})");
  EXPECT_THAT(tokenizer.commonest_first(), ElementsAre(0, 3, 1));
}

TEST(LanguageTags, HaveOneForm) {
  for (const auto& [name, tag] : {std::pair{"FR", "fr"},
                                  {"fra", "fr"},
                                  {"pt_br", "pt-BR"},
                                  {"cmn_Hans", "zh-Hans"},
                                  {"arb", "ar"},
                                  {"iw", "he"},
                                  {"und", "und"}}) {
    EXPECT_EQ(language_tag(name), tag);
  }
  for (const char* name : {"French", "f", "fr-", "../fr", "fr@x=y", "ROMANCE"})
    EXPECT_EQ(language_tag(name), std::nullopt) << name;
}

}  // namespace
}  // namespace regard
