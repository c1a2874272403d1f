#include "formats/notation.h"

namespace regard {
namespace {

TEST(Markdown, ReadsWordsAndLeavesTheRest) {
  EXPECT_THAT(segments_in("markdown",
                          "# *Quick* start {#start}\n\n> [!NOTE]\n> - [x] Run `make` for\n>   "
                          "$x_1$, $5 or $10.[^a]\n\n"
                          "| A **b** | ![Big cat](c.png) |\n|---|---|\n\n    no\n\n```\nno\n```\n\n"
                          "[^a]: Note\n\n<p align=center>Raw <b>HTML</b></p>\n\n[no]: /no 'no'\n"),
              ElementsAre("‹Quick› start", "Run ⟦`make`⟧ for ⟦$x_1$⟧, $5 or $10.", "Big cat",
                          "A ‹b›", "Note", "Raw ‹HTML›"));
}

TEST(Markdown, ReferenceLinksStillResolve) {
  const std::string definitions = "\n\n[guide]: /g\n[index]: /i\n";
  EXPECT_EQ(
      translated("markdown", "The [guide], [index][] and [map][index].\n\n[Guide]" + definitions,
                 {"Le ‹manuel›, ‹index› et la ‹carte›.", "Manuel"}),
      "Le [manuel][guide], [index][] et la [carte][index].\n\n[Manuel][Guide]" + definitions);
}

TEST(Markdown, TextNeverBecomesSyntax) {
  EXPECT_EQ(translated("markdown", "One\n", {"1. [a](b) _c_"}), "1\\. \\[a\\](b) \\_c\\_\n");
  EXPECT_EQ(translated("markdown", "| One |\n|---|\n", {"a | b"}), "| a &#124; b |\n|---|\n");
  EXPECT_EQ(translated("markdown", "See [it](u)\n", {"Voir!‹ceci›"}), "Voir\\![ceci](u)\n");
  EXPECT_EQ(translated("markdown", "One\n", {"a_b [sic] 2 > 1"}), "a_b [sic] 2 > 1\n");
}

TEST(Markdown, EmphasisThatCannotFlankBecomesTags) {
  EXPECT_EQ(translated("markdown", "a _red_ car\n", {"in‹croy›able"}), "in<em>croy</em>able\n");
}

TEST(Markdown, CodeSpansThatTouchStayApart) {
  EXPECT_EQ(translated("markdown", "`a` or `b`\n", {"ou ⟦a⟧⟦b⟧"}), "ou `a` `b`\n");
}

TEST(Markdown, KeepsOneSentenceALine) {
  EXPECT_EQ(translated("markdown", "> Go.\r\n> It is very late now.\r\n",
                       {"Il faut partir d'ici. Il est tard."}),
            "> Il faut partir d'ici.\r\n> Il est tard.\r\n");
}

TEST(Markdown, TranslatesOnlyTheTextInFrontMatter) {
  EXPECT_EQ(
      translated("markdown",
                 "---\ntitle: Note # x\nslug: a note\ndescription: 'It''s here'\n---\nText\n",
                 {"Note : l'eau", "C'est ici", "Texte"}),
      "---\ntitle: 'Note : l''eau' # x\nslug: a note\ndescription: 'C''est ici'\n---\nTexte\n");
  EXPECT_THAT(segments_in("markdown", "+++\ntitle = \"A \\\"b\\\"\"\n[menu]\ntitle = 'no'\n+++\n"),
              ElementsAre("A \"b\""));
  EXPECT_THAT(
      segments_in("markdown", "---\ndescription: >-\n  One\n  two\nauthor:\n  title: no\n---\n"),
      ElementsAre("One two"));
  EXPECT_THAT(
      segments_in("markdown",
                  "---\nhero:\n  tagline: One\n  actions:\n    - text: Two\n      link: no\n---\n"),
      ElementsAre("One", "Two"));
  EXPECT_THAT(segments_in("markdown", "---\nA heading\n---\n"), ElementsAre("A heading"));
}

TEST(Markdown, CodeInChineseLeavesItsClauseToBeTranslated) {
  EXPECT_THAT(segments_in("markdown", "请编辑config_file.yaml然后重新启动服务。\n"),
              testing::ElementsAre(testing::AllOf(testing::StartsWith("请编辑"),
                                                  testing::EndsWith("然后重新启动服务。"))));
}

}  // namespace
}  // namespace regard
