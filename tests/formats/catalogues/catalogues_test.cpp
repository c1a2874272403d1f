#include "formats/notation.h"

namespace regard {
namespace {

const std::string kFrenchHeader =
    "msgid \"\"\nmsgstr \"\"\n\"Language: fr\\n\"\n\"Content-Type: text/plain; charset=UTF-8\\n\"\n"
    "\"Plural-Forms: nplurals=2; plural=(n > 1);\\n\"\n\n";

TEST(Po, FillsEmptyTranslationsAndMarksThemFuzzy) {
  const std::string kept =
      "msgid \"Yes\"\nmsgstr \"Oui\"\n\n#~ msgid \"Old\"\n#~ msgstr \"\"\n\n#. A note\n";
  EXPECT_EQ(
      translated("po",
                 kFrenchHeader + kept +
                     "#| msgid \"a\"\nmsgctxt \"menu\"\nmsgid \"&Say \"\n\"it\\n\"\nmsgstr \"\"\n",
                 {"Dire \"oui\""}),
      kFrenchHeader + kept +
          "#, fuzzy\n#| msgid \"a\"\nmsgctxt \"menu\"\nmsgid \"&Say \"\n\"it\\n\"\nmsgstr \"&Dire "
          "\\\"oui\\\"\\n\"\n");
}

TEST(Po, GivesATemplateTheLanguagesHeaderAndPluralForms) {
  const std::string entry = "msgid \"One file\"\nmsgid_plural \"Files\"\n";
  const std::string empty = entry + "msgstr[0] \"\"\nmsgstr[1] \"\"\n";
  EXPECT_EQ(translated("po", empty, {"Un", "Des"}),
            kFrenchHeader + "#, fuzzy\n" + entry + "msgstr[0] \"Un\"\nmsgstr[1] \"Des\"\n");
  EXPECT_THAT(
      translated("po", empty, {"Un", "Des"}, "ro"),
      testing::AllOf(HasSubstr("nplurals=3"), HasSubstr("msgstr[1] \"Des\"\nmsgstr[2] \"Des\"\n")));
  EXPECT_THAT(refusal("po", empty, "xx"), HasSubstr("line 1: no plural rule is known for 'xx'"));
}

TEST(Po, NumbersDirectivesThatChangePlacesOrElseKeepsTheirOrder) {
  const auto msgstr = [](const std::string& flag, const std::string& translation) {
    const std::string file =
        translated("po", "#, " + flag + "\nmsgid \"%s has %d\"\nmsgstr \"\"\n", {translation});
    EXPECT_THAT(file, HasSubstr("#, fuzzy, " + flag + "\n"));
    return file.substr(file.rfind("msgstr"));
  };
  EXPECT_EQ(msgstr("c-format", "⟦a⟧ a ⟦b⟧ %"), "msgstr \"%s a %d %%\"\n");
  EXPECT_EQ(msgstr("c-format", "⟦1b⟧ pour ⟦0a⟧"), "msgstr \"%2$d pour %1$s\"\n");
  EXPECT_EQ(msgstr("python-format", "⟦1b⟧ pour ⟦0a⟧"), "msgstr \"%s pour %d\"\n");
}

TEST(Po, RefusesBadSyntaxAndAnotherLanguagesCatalogue) {
  EXPECT_EQ(refusal("po", "msgid \"a\"\nmsgstr \"b\n"), "line 2: the string has no closing quote");
  EXPECT_EQ(refusal("po", "\nmsgid \"a\"\n\nmsgid \"b\"\n"), "line 2: this entry has no msgstr");
  EXPECT_THAT(refusal("po", kFrenchHeader + "msgid \"Yes\"\nmsgstr \"Oui\"\n", "de"),
              HasSubstr("into 'fr', not 'de'"));
}

TEST(Json, TranslatesValuesOnly) {
  EXPECT_EQ(
      translated(
          "json",
          R"({"Open" : "Open", "n": 1.50, "@a": {"b": "no"}, "c": ["A <0>red</0> \u0063ar\nNow"]})",
          {"\"Ouvrir\\", "Une car ‹rouge›", "Là"}),
      R"({"Open" : "\"Ouvrir\\", "n": 1.50, "@a": {"b": "no"}, "c": ["Une \u0063ar <0>rouge</0>\nLà"]})");
  EXPECT_THAT(
      segments_in("json", R"(["{n} day | {n} days", "See $t(help) or <link>{{name}}</link>"])"),
      ElementsAre("⟦1⟧ day", "⟦{n}⟧ days", "See ⟦$t(help)⟧ or ⟦{{name}}⟧"));
}

TEST(Json, TranslatesAWholeSentenceForEachIcuBranch) {
  const std::string file =
      R"(["{who} saw {n, plural, one {# file} other {# files}} deleted today."])";
  EXPECT_THAT(segments_in("json", file), ElementsAre("⟦{who}⟧ saw ⟦1⟧ file deleted today.",
                                                     "⟦{who}⟧ saw ⟦{count}⟧ files deleted today."));
  EXPECT_EQ(
      translated(
          "json", file,
          {"⟦w⟧ a vu ⟦n⟧ fichier effacé ce jour.", "⟦w⟧ a vu ⟦n⟧ fichiers effacés ce jour."}),
      R"(["{who} a vu {n, plural, one {# fichier effacé} other {# fichiers effacés}} ce jour."])");
}

TEST(Json, AnApostropheNeverQuotesAPlaceholder) {
  EXPECT_EQ(translated("json", R"(["from {name}"])", {"d'⟦x⟧"}), R"(["d’{name}"])");
}

TEST(Json, LeavesValuesThatAProgramReads) {
  for (const char* member : {R"("a": "EEEE, MMMM d 'at' h:mm a")",
                             R"("a": "YYYYMMDD")",
                             R"("a": "F j, Y")",
                             R"("a": "LLL")",
                             R"("a": "/shop/:id")",
                             R"("a": "img/front door.png")",
                             R"("a": "btn btn-primary")",
                             R"("a": "true")",
                             R"("a": "GET")",
                             R"("us": "US")",
                             R"("a": "pt_BR")",
                             R"("a": "Georgia, serif")",
                             R"("a": "1px solid red")",
                             R"("headingFont": "Open Sans")",
                             R"("homeIcon": "home")",
                             R"("iconName": "home")",
                             R"("getMethod": "GET")",
                             R"("mainId": "main-content")",
                             R"("cardClass": "card shadow")",
                             R"("a": "EUR")",
                             R"("a": "C:\\Program Files\\My App")",
                             R"("className": "wide dark")",
                             R"("a": "arrow-left")"}) {
    EXPECT_THAT(segments_in("json", fmt::format("{{{}}}", member)), ElementsAre()) << member;
  }
  for (const char* member : {R"("icon": "Icon")",
                             R"("type": "Red car")",
                             R"("read_only": "read-only")",
                             R"("a": "Add")",
                             R"("a": "home")",
                             R"("font": "Pick a typeface")",
                             R"("a": "sign-in page")",
                             R"("a": "YES")",
                             R"("a": "MON")",
                             R"("a": "Do")",
                             R"("a": "I am")",
                             R"("a": "Miss")",
                             R"("a": "BUY")",
                             R"("a": "I/O error in a.yaml")",
                             R"("a": "usage: show it;")",
                             R"("a": "A font, for example, serif")",
                             R"("loginLink": "here")",
                             R"("family": "Spouse")",
                             R"("classes": "none of them")",
                             R"("a": "and/or")",
                             R"("size": "size")",
                             R"("a": "note: read it")"}) {
    EXPECT_EQ(segments_in("json", fmt::format("{{{}}}", member)).size(), 1) << member;
  }
}

TEST(Json, KnowsEachLibrarysConventions) {
  EXPECT_THAT(segments_in("json", R"({"hi": {"message": "Pay $$5 to $WHO$", "description": "A note",
                                      "placeholders": {"who": {"content": "the user"}}}})"),
              ElementsAre("Pay ⟦$$⟧5 to ⟦$WHO$⟧"));
  EXPECT_THAT(segments_in("json", R"(["{0} No files|[1,9] Some|[10,*] :count files"])"),
              ElementsAre("No files", "Some", "⟦:count⟧ files"));
  EXPECT_THAT(segments_in("json", R"({"a": "{{count}} day", "a_plural": "{{count}} days"})"),
              ElementsAre("⟦1⟧ day", "⟦{{count}}⟧ days"));
  EXPECT_EQ(
      translated("json", R"(["$1 {{PLURAL:$1|page|pages}} left", "Read [[Help:A|the guide]] now"])",
                 {"⟦n⟧ page restante", "⟦n⟧ pages restantes", "Lire ‹le guide›"}),
      R"(["$1 {{PLURAL:$1|page restante|pages restantes}}", "Lire [[Help:A|le guide]]"])");
}

TEST(Json, OrdinalsGetTheTargetsEndings) {
  const std::string file = R"(["{n, selectordinal, one {#st} other {#th}} place"])";
  EXPECT_THAT(segments_in("json", file), ElementsAre("1st place", "147th place"));
  EXPECT_EQ(translated("json", file, {"1re place", "147e place"}),
            R"(["{n, selectordinal, one {#re} other {#e}} place"])");
  EXPECT_EQ(translated("json", file, {"141. Platz", "147. Platz"}, "de"),
            R"(["{n, selectordinal, one {#.} other {#.}} Platz"])");
}

TEST(Json, AnOrdinalAloneNeedsNoModelAndNoOtherNumberIsTakenForOne) {
  EXPECT_EQ(translated("json", R"(["{n, selectordinal, one {#st} other {#th}}"])", {}),
            R"(["{n, selectordinal, one {#er} other {#e}}"])");
  EXPECT_EQ(translated("json", R"({"a_one": "Step 1: {n}st try"})", {"Étape 1 : 1er essai"}),
            R"({"a_one": "Étape 1 : {n}er essai"})");
  EXPECT_THAT(segments_in("json", R"(["Your {n}st order"])"), ElementsAre("Your 141st order"));
}

TEST(Json, AGroupOfLabelsWithAMessageIsNoEntryAndJavaLosesNoApostrophe) {
  EXPECT_EQ(translated("json", R"({"a": {"message": "Item {0}", "retry": "Again"}})",
                       {"L'objet ⟦a⟧", "Encore"}),
            R"({"a": {"message": "L’objet {0}", "retry": "Encore"}})");
  EXPECT_THAT(segments_in("po", "msgid \"_Open\"\nmsgstr \"\"\n"), ElementsAre("Open"));
}

TEST(Json, EachNumberStaysWithItsOwnSelector) {
  EXPECT_THAT(
      segments_in("json", R"(["{{PLURAL:$1|It is|They are}} red; use {{PLURAL:$1|it|them}}."])"),
      ElementsAre("It is red; use it.", "They are red; use them."));
  EXPECT_THAT(
      segments_in(
          "json",
          R"(["{a, plural, one {# cat} other {# cats}} in {b, plural, one {# box} other {# boxes}}"])"),
      ElementsAre("⟦1⟧ cat in ⟦1⟧ box", "⟦1⟧ cat in ⟦{count}⟧ boxes", "⟦{count}⟧ cats in ⟦1⟧ box",
                  "⟦{count}⟧ cats in ⟦{count}⟧ boxes"));
}

TEST(Json, ReadsCommentsAndTrailingCommas) {
  EXPECT_EQ(translated("json", "{ // \"no\"\n\"a\": \"See //\", /* ] */ }", {"Voir //"}),
            "{ // \"no\"\n\"a\": \"Voir //\", /* ] */ }");
}

TEST(Po, ReadsJavasFormatSphinxsRolesAndHexadecimalBytes) {
  const auto entry = [](const std::string& id) {
    return "#, java-format\nmsgid \"" + id + "\"\nmsgstr \"\"\n";
  };
  EXPECT_THAT(translated("po", entry("It''s {0}"), {"C'est l'eau de ⟦a⟧"}),
              HasSubstr("msgstr \"C’est l’eau de {0}\""));
  EXPECT_THAT(segments_in("po", entry("{0,choice,1#one file|1<{0} files} left")),
              ElementsAre("one file left", "⟦{count}⟧ files left"));
  EXPECT_THAT(segments_in("po", entry(R"(Caf\xc3\xa9 :func:`a` and `the map <u>`_)")),
              ElementsAre("Café ⟦:func:`a`⟧ and ‹the map›"));
}

TEST(Po, AnEnglishCatalogueIsATemplate) {
  const std::string entry = "msgid \"Open\"\nmsgstr \"Open\"\n";
  EXPECT_THAT(segments_in("po", "msgid \"\"\nmsgstr \"Language: en_GB\\n\"\n\n" + entry),
              ElementsAre("Open"));
  EXPECT_THAT(segments_in("po", kFrenchHeader + entry), ElementsAre());
}

TEST(Json, NamesTheLineOfAFault) {
  EXPECT_THAT(refusal("json", "{\n\"a\": \n}"),
              HasSubstr("line 3: not valid JSON: unexpected '}'"));
}

}  // namespace
}  // namespace regard
