// The formats that are built on Catalogue.
#include "formats/notation.h"

namespace regard {
namespace {

std::string resources(const std::string& inside) { return "<resources>" + inside + "</resources>"; }
std::string android_string(const std::string& value) {
  return resources("<string name='a'>" + value + "</string>");
}

TEST(Android, ReadsBothLayersOfEscapes) {
  EXPECT_THAT(
      segments_in("android", android_string("\n  Don\\'t \"go  there\" &amp;\n  caf\\u00e9\\?")),
      ElementsAre("Don't go  there & café?"));
  EXPECT_EQ(translated("android", android_string("A cat"), {"@ l'\"a\" \\ & 5 % ou 6 %"}),
            android_string(R"(\@ l\'\"a\" \\ &amp; 5 \u0025 ou 6 \u0025)"));
}

TEST(Android, MovesElementsAndNumbersDirectives) {
  EXPECT_EQ(translated("android", android_string("a <b>red</b> car"), {"une voiture ‹rouge›"}),
            android_string("une voiture <b>rouge</b>"));
  EXPECT_EQ(translated("android", android_string("%s has %d"), {"⟦1%2$d⟧ à ⟦0%1$s⟧ %"}),
            android_string("%2$d à %1$s %%"));
  EXPECT_EQ(
      translated("android", android_string("<![CDATA[a <b>red</b> car]]>"), {"l'auto ‹rouge›"}),
      android_string("<![CDATA[l\\'auto <b>rouge</b>]]>"));
}

TEST(Android, LeavesWhatIsNotForPeople) {
  const std::string file =
      "<!DOCTYPE r [<!ENTITY app 'Green Garden'>]>" +
      resources(
          "<string name='a' translatable='false'>Red car</string><string "
          "name='b'>@string/a</string>"
          "<color name='c'>red</color><string name='d'>Open <g>Green Garden</g> or &app;</string>");
  EXPECT_THAT(segments_in("android", file), ElementsAre("Open ⟦\uFFFC⟧ or ⟦\uFFFC⟧"));
  EXPECT_THAT(refusal("android", "<project/>"), HasSubstr("this is <project>"));
}

TEST(Android, TellsAPreferencesValuesFromItsLabels) {
  EXPECT_THAT(
      segments_in("android",
                  resources("<string-array name='theme_values'><item>dark</item></string-array>"
                            "<string name='theme_key'>theme</string><array "
                            "name='themes'><item>dark</item></array>"
                            "<item type='string' name='a'>Red</item>")),
      ElementsAre("dark", "Red"));
}

TEST(Messages, KeepATimeWholeAndSwingsMarkFirst) {
  EXPECT_THAT(segments_in("yaml", "a: Today at %H:%M"), ElementsAre("Today at ⟦%H:%M⟧"));
  EXPECT_EQ(translated("properties", "a=<html><b>Note</b> this", {"Ceci ‹note›"}),
            "a=<html>Ceci <b>note</b>");
}

TEST(Directives, OfJavaTakeTheRightArguments) {
  EXPECT_EQ(translated("properties", "a=Has %s of %,d%n", {"⟦1x⟧ de ⟦0x⟧⟦2x⟧"}),
            "a=%2$,d de %1$s%n");
  EXPECT_EQ(translated("properties", "a=Has %s of %s or %<s", {"⟦1x⟧ de ⟦0x⟧ ou ⟦2x⟧"}),
            "a=%s de %s ou %<s");
  EXPECT_EQ(translated("properties", "a=In %tm, %s of %d", {"En ⟦0x⟧, ⟦2x⟧ de ⟦1x⟧"}),
            "a=En %1$tm, %3$d de %2$s");
  EXPECT_THAT(segments_in("properties", "a=Due in %1$tY"), ElementsAre("Due in ⟦%1$tY⟧"));
}

TEST(Plurals, TakeOnlyTheCountForACount) {
  const auto singular = [](const std::string& one, const std::string& other) {
    return segments_in("yaml", "a:\n  one: " + one + "\n  other: " + other).front();
  };
  EXPECT_EQ(singular("Step 1 has one error.", "Step 1 has %d errors."), "Step 1 has ⟦1⟧ error.");
  EXPECT_EQ(singular("Done.  One file went.", "Done.  %d files went."), "Done.  ⟦1⟧ file went.");
  EXPECT_EQ(singular("No one saw this file.", "No one saw these %d files."),
            "No one saw this file.");
  EXPECT_EQ(singular("One of us saw one file.", "One of us saw %d files."),
            "One of us saw ⟦1⟧ file.");
}

TEST(Plurals, AreThoseOfTheTarget) {
  const std::string file =
      "en:\n  a:\n    zero: No files\n    one: One file\n    other: '%{count} files'\n";
  EXPECT_EQ(translated("yaml", file, {"Aucun", "⟦01⟧ fichier", "⟦%{count}⟧ M", "⟦%{count}⟧ O"}),
            "fr:\n  a:\n    zero: Aucun\n    one: \"%{count} fichier\"\n    many: '%{count} M'\n   "
            " other: '%{count} O'\n");
  EXPECT_EQ(translated("yaml", file, {"なし", "⟦%{count}⟧個"}, "ja"),
            "ja:\n  a:\n    zero: なし\n    other: '%{count}個'\n");
  // German's singular is for 1 alone. Polish has forms for 2 and for 5, and the model sees those.
  const auto shown = [&](const char* language) {
    const auto document = format_named("yaml")->read(file, {"en", language});
    Texts texts;
    for (const Source& segment : document->segments()) texts.push_back(segment.text);
    return texts;
  };
  EXPECT_THAT(shown("de"), ElementsAre("No files", "One file", "%{count} files"));
  EXPECT_THAT(shown("pl"),
              ElementsAre("No files", "One file", "2 files", "5 files", "%{count} files"));
}

TEST(Yaml, QuotesWhatWouldChangeItsType) {
  EXPECT_EQ(translated("yaml", "é: A  # c\nb: &x B\nc: [C, 1]\nd: 'D'\n",
                       {"No", "Prêt : go", "un, deux", "l'a"}),
            "é: \"No\"  # c\nb: &x \"Prêt : go\"\nc: [\"un, deux\", 1]\nd: 'l''a'\n");
  EXPECT_EQ(translated("yaml", "en:\n  a: A\n", {"B"}, "no"), "\"no\":\n  a: B\n");
  EXPECT_THAT(
      segments_in("yaml",
                  "a: yes\nb: :day\nc: 2024-01-02\nd: !ruby/regexp Red\norder: [year]\ne: ~\n"),
      testing::IsEmpty());
}

TEST(Yaml, TakesOnlyALocaleForTheLanguagesKey) {
  EXPECT_EQ(translated("yaml", "a: A\nen_route:\n  b: B\n", {"C", "D"}),
            "a: C\nen_route:\n  b: D\n");
  EXPECT_EQ(translated("yaml", "en-GB:\n  b: B\n", {"D"}), "fr:\n  b: D\n");
}

TEST(Yaml, KeepsBlocks) {
  EXPECT_EQ(translated("yaml", "a: |2\n    One.\n  Two.\n", {"Un.", "Deux."}),
            "a: |2\n    Un.\n  Deux.\n");
  EXPECT_EQ(
      translated("yaml", "a: >- # c\r\n  One\r\n  two.\r\n\r\n  Three.\r\nb: |\r\n  X\r\n   Y\r\n",
                 {"Un deux.", "Trois.", "U", "V"}),
      "a: >- # c\r\n  Un deux.\r\n\r\n  Trois.\r\nb: |\r\n  U\r\n   V\r\n");
  EXPECT_THAT(refusal("yaml", "a: b\n c: d\n"), HasSubstr("line 2: not valid YAML"));
  EXPECT_THAT(refusal("yaml", repeated("- ", 600)), HasSubstr("nested more than 512"));
}

TEST(Properties, AreWrittenForAnyLoader) {
  EXPECT_EQ(translated("properties", "a\\:b = One \\\n   two\n!c=Three\nd {0} isn''t\n",
                       {"été 🙂", "⟦{0}⟧ n'est"}),
            "a\\:b = \\u00E9t\\u00E9 \\uD83D\\uDE42\n!c=Three\nd {0} n\\u2019est\n");
  EXPECT_EQ(translated("properties", "a=Café\nb One", {"Thé", "= un"}), "a=Thé\nb \\= un");
  EXPECT_THAT(refusal("properties", "\na=\\u12"), HasSubstr("line 2"));
}

TEST(AppleStrings, HaveCommentsAndBareKeys) {
  EXPECT_THAT(
      segments_in("strings", "/* \"a\" = \"B\"; */ key = \"Caf\\U00e9s\"; // \"c\"\n\"Save\";"),
      ElementsAre("Cafés", "Save"));
  EXPECT_EQ(translated("strings", "\"Save\";", {"\"Oui\""}), R"("Save" = "\"Oui\"";)");
  EXPECT_THAT(refusal("strings", "\"a\" = \"b\"\n\"c\" = \"d\";"),
              HasSubstr("line 2: expected a semicolon"));
}

TEST(XcodeCatalogue, GainsALanguageInItsPlace) {
  const std::string unit = R"({"stringUnit":{"state":"translated","value":"Red"}})";
  const auto file = [](const std::string& languages) {
    return R"({"sourceLanguage":"en","strings":{"k":{"localizations":{)" + languages + "}}}}";
  };
  EXPECT_EQ(
      translated("xcstrings", file("\"en\":" + unit + ",\"it\":" + unit), {"Rouge"}),
      file("\"en\":" + unit +
           R"(, "fr" : {"stringUnit":{"state":"needs_review","value":"Rouge"}},"it":)" + unit));
  EXPECT_THAT(segments_in("xcstrings", file("\"en\":" + unit + ",\"fr\":" + unit)),
              testing::IsEmpty());
}

std::string xliff_of(const std::string& units,
                     const std::string& languages = " target-language=\"fr\"") {
  return "<xliff version='1.2'><file source-language='en'" + languages + "><body>" + units +
         "</body></file></xliff>";
}

TEST(Xliff, FillsOnlyWhatNobodyTranslated) {
  EXPECT_THAT(
      segments_in(
          "xliff",
          xliff_of(
              "<trans-unit><source>A a</source><target>B</target></trans-unit>"
              "<trans-unit><source>Copy</source><target state='new'>Copy</target></trans-unit>"
              "<trans-unit><source>Draft</source><target "
              "state='new'>Brouillon</target></trans-unit>"
              "<trans-unit approved='yes'><source>Done</source></trans-unit>"
              "<group translate='no'><trans-unit><source>Brand</source></trans-unit>"
              "<trans-unit translate='yes'><source>Word</source><target/></trans-unit></group>")),
      ElementsAre("Copy", "Word"));
  const std::string unit = "<trans-unit><source>Door</source><target>Tür</target></trans-unit>";
  EXPECT_THAT(refusal("xliff", xliff_of(unit, " target-language='de'")),
              HasSubstr("translations into 'de'"));
  EXPECT_THAT(
      segments_in("xliff",
                  xliff_of("<trans-unit><seg-source><mrk mtype='seg'>Door</mrk></seg-source>"
                           "<target><mrk mtype='seg'/></target></trans-unit>")),
      ElementsAre("Door"));
  EXPECT_THAT(refusal("xliff", "<xliff version='2.0' srcLang='de'/>"), HasSubstr("give --from de"));
}

TEST(Xliff, MovesItsCodesAndSetsTheState) {
  const std::string source =
      "<source>a <x id='START_BOLD_TEXT'/>red<x id='CLOSE_BOLD_TEXT'/> car</source>";
  EXPECT_EQ(
      translated("xliff", xliff_of("<trans-unit>" + source + "</trans-unit>", ""),
                 {"auto ‹rouge›"}),
      xliff_of(
          "<trans-unit>" + source +
          R"(<target state="needs-review-translation" state-qualifier="mt-suggestion">)"
          "auto <x id='START_BOLD_TEXT'/>rouge<x id='CLOSE_BOLD_TEXT'/></target></trans-unit>"));
  EXPECT_EQ(
      translated("xliff",
                 "<xliff version='2.0'><file><unit><segment><source>a <pc id='1'>red</pc> <ph "
                 "id='2'/></source></segment></unit></file></xliff>",
                 {"⟦x⟧ ‹rouge› &"}),
      "<xliff version='2.0' trgLang=\"fr\"><file><unit><segment state=\"translated\"><source>a <pc "
      "id='1'>red</pc> <ph id='2'/></source>"
      "<target><ph id='2'/> <pc id='1'>rouge</pc> &amp;</target></segment></unit></file></xliff>");
}

TEST(Csv, TranslatesProseAndNoData) {
  EXPECT_THAT(
      segments_in(
          "csv",
          "Stock list\n\nid;First name;Colour;Added;State;Note\n"
          "A-1;Bill;Red;12 March 2024;open;=SUM(A1)\nUSD;Rose;May;Mar 5, 10:00 PM;done;NOT IN USE\n"
          "b7;Mark;TRUE;N/A;open;5 kg\n"),
      ElementsAre("Stock list", "Red", "May", "NOT IN USE"));
}

TEST(Csv, OfOneColumnMayHaveBareCommas) {
  EXPECT_THAT(segments_in("csv", "Text\nIt costs 1,500 dollars.\nIt is red.\nYes, yes, yes.\n"),
              ElementsAre("It costs 1,500 dollars.", "It is red.", "Yes, yes, yes."));
  EXPECT_THAT(segments_in("csv", "Text\nGo.\nStop.\nThank you, Mark\nWell, no.\n"),
              ElementsAre("Go.", "Stop.", "Thank you, Mark", "Well, no."));
  EXPECT_EQ(translated("csv", "Text\nWell, no.\nIt is red.\n", {"Bon, non.", "Oui, rouge."}),
            "Text\nBon, non.\nOui, rouge.\n");
  EXPECT_THAT(segments_in("csv", "id, name\n1, Red car\n2, Blue car\n"),
              ElementsAre("Red car", "Blue car"));
  EXPECT_THAT(segments_in("csv", "id, Note, City\n1, It is red., Bath\n2, Go.\n3, Stop.\n"),
              ElementsAre("It is red.", "Go.", "Stop."));
}

TEST(Csv, MayHaveSpacesAfterItsSeparators) {
  EXPECT_EQ(translated("csv", "id, name\n1, Red car\n2, Blue car\n", {"Oui, rouge", "Bleue"}),
            "id, name\n1,\"Oui, rouge\"\n2, Bleue\n");
  EXPECT_THAT(segments_in("csv", "id, name\n1, \"Go;\nstop;\nwait;\nrun.\"\n"),
              ElementsAre("Go;", "stop;", "wait;", "run."));
}

TEST(Csv, DoesNotSeemToGainAnotherSeparator) {
  EXPECT_EQ(translated("csv", "1,It is red.\n2,It is big.\n", {"Oui ; rouge.", "Oui ; grand."}),
            "1,\"Oui ; rouge.\"\n2,\"Oui ; grand.\"\n");
}

TEST(Csv, KeepsAShopsKeywordsAndTranslatesItsListsByItem) {
  EXPECT_THAT(
      segments_in("csv",
                  "Type,Option,Option1 Value,Category\nsimple,Title,Default Title,Clothing > Hats\n"
                  "\"simple, virtual\",Size(1),\"Large, Very small\",\"Yes, we do.\"\n"),
      ElementsAre("Clothing", "Hats", "Size(1)", "Large", "Very small", "Yes, we do."));
  EXPECT_EQ(translated("csv", "a;Tags\n1;Red, Blue, XL\n", {"Rouge", "Bleu;"}),
            "a;Tags\n1;\"Rouge, Bleu;, XL\"\n");
  EXPECT_THAT(segments_in("csv", "a;Note\n1;Thank you, Mark\n"), ElementsAre("Thank you, Mark"));
}

TEST(Csv, StaysATableOfText) {
  EXPECT_THAT(segments_in("csv", "id,Title,Note\n"), testing::IsEmpty());
  EXPECT_EQ(
      translated("csv", "a,b\r\n1,Red\r\n2,\"Big\"\r\n3,Tall\r\n", {"Un, \"deux\"", "=1+1", "-x"}),
      "a,b\r\n1,\"Un, \"\"deux\"\"\"\r\n2,\"\u2060=1+1\"\r\n3,\u2060-x\r\n");
  EXPECT_EQ(translated("csv", "a\tb\n1\t\"Hi,\" she said\n", {"Elle, \"salut\""}),
            "a\tb\n1\tElle, \"salut\"\n");
  EXPECT_EQ(translated("csv", "The door is open.\n", {"Oui, ouverte."}), "\"Oui, ouverte.\"\n");
  EXPECT_THAT(refusal("csv", "a,b\n1,\"Red\n2,Big\n"), HasSubstr("line 2"));
}

}  // namespace
}  // namespace regard
