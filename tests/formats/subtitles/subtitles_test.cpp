#include "formats/notation.h"

namespace regard {
namespace {

std::string cues(const Texts& texts) {
  std::string file;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    file += fmt::format("{0}\n00:00:0{0},000 --> 00:00:0{0},900\n{1}\n\n", i + 1, texts[i]);
  }
  return file;
}

TEST(Subtitles, ShareASentenceOutOverItsCues) {
  EXPECT_EQ(translated("srt", cues({"<i>They have given</i>", "<i>up the search.</i>", "Why?"}),
                       {"Ils ont abandonné les recherches.", "Pourquoi ?"}),
            cues({"<i>Ils ont abandonné</i>", "<i>les recherches.</i>", "Pourquoi ?"}));
  EXPECT_EQ(translated("srt", cues({"It is", "over."}), {"Fini."}), cues({"Fini.", "…"}));
}

TEST(Subtitles, ShareOutAScriptWithoutSpacesBetweenItsWords) {
  EXPECT_EQ(translated("srt", cues({"If it rains tomorrow", "we will stay at home."}),
                       {"如果明天下雨，我们就待在家里。"}),
            cues({"如果明天下雨，", "我们就待在家里。"}));
  EXPECT_EQ(translated("srt", cues({"We will look at it tomorrow."}),
                       {"我们明天上午会再仔细地看一看这个问题然后告诉大家结果。"}),
            cues({"我们明天上午会再仔细地看一看\n这个问题然后告诉大家结果。"}));
}

TEST(Subtitles, CloseTagsAtTheEndOfACue) {
  EXPECT_EQ(translated("srt", cues({"a <b>very</b> big", "old red car."}),
                       {"une ‹très grande voiture›."}),
            cues({"une <b>très</b>", "<b>grande voiture</b>."}));
}

TEST(Subtitles, TextNeverBecomesATagOrATiming) {
  EXPECT_EQ(translated("srt", cues({"Hello"}), {"<i> {\\an8}\n\n1 --> 2"}),
            cues({"<\u2060i> {\u2060\\an8} 1 --\u2060> 2"}));
}

TEST(Subtitles, RefuseAnArrowInsideAWebVttTag) {
  EXPECT_THAT([] { segments_in("vtt", "WEBVTT\n\n00:01.000 --> 00:09.000\nGo <5 --> on\n"); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("line 4: a tag holds -->")));
}

TEST(Subtitles, KeepLinesShort) {
  EXPECT_EQ(translated("srt", cues({"We will look at it tomorrow."}),
                       {"Nous y jetterons un coup d'œil demain dans la matinée."}),
            cues({"Nous y jetterons un coup d'œil\ndemain dans la matinée."}));
}

TEST(Subtitles, KeepSpeakersSoundsAndSongsApart) {
  EXPECT_THAT(
      segments_in("srt", cues({"- Who is it\n- only me", "{\\an8}ANNA: Come in [door opens]",
                               "♪ la la ♪", "(sighs)"})),
      ElementsAre("Who is it", "only me", "Come in", "door opens", "la la", "sighs"));
}

TEST(Subtitles, KeepWebVttBlocksSettingsAndVoices) {
  EXPECT_EQ(translated("vtt", "WEBVTT\rlang: en\r", {}), "WEBVTT\rlang: fr\r");
  const auto file = [](const char* language, const char* first, const char* second) {
    return fmt::format(
        "WEBVTT\nLanguage: {}\n\nNOTE a note\n\nSTYLE\n::cue {{ color: red }}\n\nintro\n"
        "00:01.000 --> 00:02.000 line:0\n<v Ann>{}\n\n00:02.000 --> 00:03.000\n<v Bob>{}</v>\n",
        language, first, second);
  };
  EXPECT_EQ(
      translated("vtt", file("en", "Salt &amp; pepper", "please"), {"Sel & poivre", "--> <b>"}),
      file("fr", "Sel &amp; poivre", "--&gt; &lt;b&gt;"));
}

TEST(Subtitles, KeepSeparateUtterancesInTheirCues) {
  EXPECT_THAT(
      segments_in("srt", cues({"There is...", "well, I told you.", "I was just -", "eating."})),
      ElementsAre("There is...", "well, I told you.", "I was just -", "eating."));
  EXPECT_THAT(segments_in("srt", cues({"open it", "no", "he went to the", "shop"})),
              ElementsAre("open it", "no", "he went to the shop"));
}

TEST(Subtitles, OverrideTagsMoveWithTheirWords) {
  EXPECT_THAT(
      segments_in("srt", cues({R"(A {\c&H0000FF&}red{\c&HFFFFFF&} and {\b1\i1}blue{\r} car)"})),
      ElementsAre("A ‹red› and ‹blue› car"));
  EXPECT_EQ(translated("srt", cues({"A {\\i1}red{\\i0} car"}), {"Une voiture ‹rouge›"}),
            cues({"Une voiture {\\i1}rouge{\\i0}"}));
}

TEST(Subtitles, RollingCaptionsRepeatTheirTranslation) {
  EXPECT_EQ(
      translated("srt", cues({"we open", "we open", "we open\nthe door", "the door\nat noon"}),
                 {"nous ouvrons la porte à midi"}),
      cues({"nous ouvrons", "nous ouvrons", "nous ouvrons\nla porte", "la porte\nà midi"}));
}

TEST(Subtitles, ReportACueThatHasBecomeTooFast) {
  const auto document = format_named("srt")->read(cues({"Go.", "Run."}), {"en", "fr"});
  const Written written =
      document->write_with_edits(std::vector<Translation>{{"Allez."}, {"Mettez-vous à courir."}});
  ASSERT_EQ(written.warnings.size(), 1);
  EXPECT_EQ(written.warnings[0].first, 7);
  EXPECT_THAT(written.warnings[0].second.message, HasSubstr("24 characters a second"));
}

TEST(Subtitles, NameTheLineOfABadTiming) {
  EXPECT_THAT(refusal("srt", cues({"Hello"}) + "2\n00:00:03,000 -> 00:00:04,000\nBye\n"),
              HasSubstr("line 6: expected a timing"));
  EXPECT_THAT(refusal("vtt", cues({"Hello"})),
              HasSubstr("line 1: a WebVTT file starts with WEBVTT"));
}

}  // namespace
}  // namespace regard
