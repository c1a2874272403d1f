#include "formats/notation.h"

namespace regard {
namespace {

using testing::IsEmpty;

TEST(Dialects, TranslateTheTitlesAndBodiesOfAdmonitionsAndTabs) {
  EXPECT_THAT(
      segments_in("markdown",
                  "!!! note \"Take care\"\n    It is wet.\n\n    ??? tip\n\n        Inner\n\n"
                  "            code\n\n=== \"Go\"\n\n    First\n\n=== \"By hand\"\n    ```\n    "
                  "no\n    ```\n"),
      ElementsAre("Take care", "It is wet.", "Inner", "First", "By hand"));
  EXPECT_THAT(
      segments_in("markdown",
                  ":::tip Hint\nOne\n:::\n\n:::note[Read *this*]\nTwo\n:::\n\n/// warning | Mind\n"
                  "    open: true\n\nThree\n///\n\n> [!TIP] Four\n> five\n\nNOTE: Six\n"),
      ElementsAre("Hint", "One", "Read ‹this›", "Two", "Mind", "Three", "Four", "five", "Six"));
}

TEST(Dialects, TranslateTheIndentedBlocksOfNotesAndDefinitions) {
  EXPECT_THAT(
      segments_in("markdown", "Term\n:   Its sense\n\n    More\n\n[^a]: Note\n\n    Again\n"),
      ElementsAre("Term", "Its sense", "More", "Note", "Again"));
}

TEST(Dialects, LeaveDirectivesAlone) {
  for (const char* page :
       {"::: pkg.Client\n    options:\n      show: true\n", "*[HTML]: Hyper Text\n", "[TOC]\n",
        "--8<-- \"a file.md\"\n", "--8<--\nfirst file\n--8<--\n", "$$\n- a b\n$$\n", "### hooks\n",
        "{{< highlight go >}}\nthe value\n\nif true\n{{< /highlight >}}\n",
        "{% highlight c %}\nthe value\n{% endhighlight %}\n", "[a]: {{< ref \"a b\" >}}\n",
        "import A from 'a';\n\nexport const b = 'the team';\n"}) {
    EXPECT_THAT(segments_in("markdown", page), IsEmpty()) << page;
  }
}

TEST(Dialects, TellCodeAndMathematicsFromTheProseAroundThem) {
  for (const auto& [page, segments] : std::vector<std::pair<const char*, Texts>>{
           {"{{< tab codelang=\"sh\" >}}\necho it\n{{< /tab >}}\n\\begin{align}\nan "
            "x\n\\end{align}\n",
            {}},
           {"If \\(x\\) is \\(a^2\\)", {"If ⟦\\(x\\)⟧ is ⟦\\(a^2\\)⟧"}},
           {"!!! note \"A {{ b\"\n\n    Say {{ c }}\n", {"A {{ b", "Say ⟦{{ c }}⟧"}},
           {"<details markdown><summary>One</summary>\nSee [it](a/b).\n</details>\n",
            {"One", "See ‹it›."}},
           {"{{< a >}}\n  {{< b >}}\n    Text\n  {{< /b >}}\n{{< /a >}}\n", {"Text"}},
           {"```\n> ```\n```\n\n!!! tip\n\n    Text\n", {"Text"}}}) {
    EXPECT_EQ(segments_in("markdown", page), segments) << page;
  }
  EXPECT_THAT(
      segments_in(
          "mdx",
          "# Top\nimport A from 'a';\n\n> <Card\n>   title=\"One\"\n> />\n\n<code>\nno\n</code>\n\n"
          "A <Highlight>red</Highlight> car\n"),
      ElementsAre("Top", "One", "A ‹red› car"));
}

TEST(Dialects, AnAttributeListMovesWithItsSpan) {
  EXPECT_EQ(
      translated("markdown", "The [red](u){ .big target=_blank } car\n", {"La voiture ‹rouge›"}),
      "La voiture [rouge](u){ .big target=_blank }\n");
}

TEST(Dialects, ReadLinksThatTheGeneratorResolves) {
  EXPECT_THAT(
      segments_in(
          "markdown",
          "See [it]({{< ref \"a.md\" >}}), [that][pkg.Thing] or ++ctrl+c++ :tada: ==now==."),
      ElementsAre("See ‹it›, ‹that› or ⟦++ctrl+c++⟧ ⟦:tada:⟧ ‹now›."));
}

TEST(Dialects, TranslateTheTextOfShortcodes) {
  EXPECT_EQ(translated("markdown",
                       "{{< figure src=\"a b.png\" alt=\"A boat\" >}}\nText\n{{% hint info "
                       "%}}\nCare\n{{% /hint %}}\n",
                       {"Un \"bateau\" >}}", "Texte", "Soin"}),
            "{{< figure src=\"a b.png\" alt=\"Un ”bateau” >｝｝\" >}}\nTexte\n{{% hint info "
            "%}}\nSoin\n{{% /hint %}}\n");
}

TEST(Dialects, ReadTablesAsGitHubDoes) {
  EXPECT_THAT(segments_in("markdown", "One | Two\n-|-\nthree `a|b` | four\nfive | six\n"),
              ElementsAre("One", "Two", "three ⟦`a|b`⟧", "four", "five", "six"));
}

TEST(Mdx, TranslatesTheTextInsideComponents) {
  EXPECT_THAT(
      segments_in(
          "mdx",
          "import {\n  A,\n\n  B} from 'a'\n\n<Tabs\n  values={[\n\n  {label: 'It > that'}]}>\n"
          "  <TabItem value=\"a b\" label=\"By hand\">\n      It costs {price(\"}\")}, see "
          "<Link to={u}>this</Link>.\n  </TabItem>\n</Tabs>\n\n{/* a note */}\n\n"
          "<CodeBlock>\n\nthe code\n\n</CodeBlock>\n\n<Card>One</Card>\n<Card>Two</Card>\n"),
      ElementsAre("By hand", "It costs ⟦{price(\"}\")}⟧, see ‹this›.", "One", "Two"));
}

TEST(Mdx, TextNeverBecomesCode) {
  EXPECT_EQ(translated("mdx", "One\n", {"{a} <5"}), "\\{a\\} &#60;5\n");
  const auto document = format_named("mdx")->read("Intro\n\nData export\n", {"en", "fr"});
  const Written written =
      document->write_with_edits(std::vector<Translation>{{"Début"}, {"export de données"}});
  EXPECT_EQ(written.content, "Début\n\nData export\n");
  ASSERT_EQ(written.warnings.size(), 1);
  EXPECT_EQ(written.warnings[0].first, 3);
}

TEST(Anchors, ATranslatedHeadingKeepsItsEnglishOne) {
  EXPECT_EQ(translated("markdown",
                       "# The `a.b` file ##\n\nUse\n---\n\n## Use\n\n## Same\n\n## Own {#x}\n",
                       {"Le fichier ⟦a⟧", "Emploi", "Emploi", "Same", "Propre"}),
            "# Le fichier `a.b`<a id=\"the-ab-file\"></a> ##\n\nEmploi<a id=\"use\"></a>\n---\n\n"
            "## Emploi<a id=\"use-1\"></a><a id=\"use_1\"></a>\n\n## Same\n\n## Propre {#x}\n");
}

TEST(Anchors, ARepeatedHeadingKeepsItsNumber) {
  EXPECT_EQ(translated("markdown", "+++\na = 1\n+++\n# Head\n# `Head`\n", {"Tête"}),
            "+++\na = 1\n+++\n# Tête {#head}\n# `Head` {#head-1}\n");
}

TEST(Anchors, FollowTheSitesGenerator) {
  const auto heading = [](const Site& site, const char* page = "## Salt & pepper\n") {
    return format_named("markdown")
        ->read(page, {"en", "fr"}, {site})
        ->write(std::vector<Translation>{{"Sel"}});
  };
  EXPECT_EQ(heading({.has_heading_ids = true}), "## Sel {#salt--pepper}\n");
  EXPECT_EQ(heading({.has_heading_ids = true}, "## Salt {.big}\n"), "## Sel {.big #salt}\n");
  EXPECT_EQ(heading({.separator = "_"}),
            "## Sel<a id=\"salt--pepper\"></a><a id=\"salt_pepper\"></a>\n");
  EXPECT_EQ(heading({}, "## Salt[^1] { .big }\n"), "## Sel[^1]<a id=\"salt\"></a> { .big }\n");
  EXPECT_EQ(heading({}, "## Salt\n{{< toc >}}\n"), "## Sel {#salt}\n{{< toc >}}\n");
}

}  // namespace
}  // namespace regard
