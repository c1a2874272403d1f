#include <gmock/gmock.h>

#include <random>

#include "base/embedded.h"
#include "support/languages.h"
#include "text/check/foreign.h"
#include "text/check/plausibility.h"
#include "text/cldr_names.h"
#include "text/edited_text.h"
#include "text/protect/placeholders.h"
#include "text/split/clauses.h"
#include "text/split/sentences.h"
#include "text/typeset/informal.h"
#include "text/typeset/punctuation.h"
#include "text/typeset/spelling.h"

namespace regard {
namespace {

std::string without(std::string text, std::string_view characters) {
  std::erase_if(text, [&](char c) { return characters.find(c) != characters.npos; });
  return text;
}

std::string edited(const std::string& text, TextEdits edits) {
  EditedText result(text);
  result.apply(std::move(edits));
  return result.text();
}

// The text with ^ before each range and | after it.
std::string outlined(const std::string& text, const std::vector<Range>& ranges) {
  TextEdits edits;
  for (const Range range : ranges)
    edits.push_back({range, "^" + std::string(range.of(text)) + "|"});
  return edited(text, edits);
}

TEST(EditedText, TracesEverySurvivingByteBothWays) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const std::string original = "abcdefghijklmnopqrstuvwxyz";
    EditedText text(original);
    for (int layer = 0; layer < 3; ++layer) {
      TextEdits edits;
      for (int i = 0; i < 3; ++i) {
        const std::size_t begin = random() % (text.text().size() + 1);
        const std::size_t end = std::min(begin + random() % 3, text.text().size());
        edits.push_back({{begin, end}, std::string(random() % 4, '#')});
      }
      text.apply(edits);
    }
    for (std::size_t now = 0; now < text.text().size(); ++now) {
      const std::size_t then = original.find(text.text()[now]);
      if (then == std::string::npos) continue;
      EXPECT_EQ(text.to_original({now, now + 1}), (Range{then, then + 1}));
      EXPECT_EQ(text.from_original({then, then + 1}), (Range{now, now + 1}));
    }
  }
}

TEST(Rules, EveryFileLoads) {
  for (const EmbeddedFile& file : text_files().all) {
    const std::string_view name = file.path.substr(file.path.rfind('/') + 1);
    EXPECT_TRUE(LanguageRules::of(name.substr(0, name.find('.'))).symbols.has("EUR")) << name;
  }
  EXPECT_EQ(&LanguageRules::of("fr_CA"), &french());
}

TEST(Sentences, AreSplitWhereAReaderWould) {
  for (const std::string expected : {
           "^It rained.| ^We stayed in!| ^Did you?|",
           "^Dr. Okafor met Mr. J. A. Lind at 5 p.m. on Friday.| ^They talked.|",
           "^She moved to the U.K.| ^Her son stayed in the U.S. Army.|",
           "^See fig. 3 and No. 12, e.g. Table 4.| ^It costs $4.50.| ^Pay now.|",
           "^He said, \"Stop.\"| ^Nobody did.| ^\"Why?\" she asked.|",
           "^Well... I suppose so.| ^Wait...| ^Nothing came.|",
           "^Write to a.b@example.org.| ^Open notes.txt.| ^{name} will answer.|",
           "^1) Boil water| ^2) Add rice| ^3) Wait|",
           "^• Apples| ^• Pears|",
           "^i went home.| ^it was late.| ^why?| ^no idea|",
           "^It was late.|^We left.|",
           "^So happy 🎉| ^See you there|",
           "^name|\t^age|    ^town|",
           "^open the door|\n^close the window|",
           "^This line is long enough to have been wrapped by an\neditor.|",
       }) {
    const std::string text = without(expected, "^|");
    EXPECT_EQ(outlined(text, split_sentences(text, "en")), expected);
  }
}

TEST(Sentences, FollowTheirLanguage) {
  EXPECT_EQ(split_sentences("Er kam am 3. Oktober. Sie ging.", "de").size(), 2);
  EXPECT_EQ(split_sentences("« Viens ! » dit M. Roux. Il rit.", "fr").size(), 2);
  EXPECT_EQ(split_sentences("今日は晴れ。明日は雨。", "ja").size(), 2);
  EXPECT_EQ(split_sentences("「はい。」と彼は言った。", "ja").size(), 1);
  EXPECT_EQ(split_sentences("เมื่อ พ.ศ. 2567 ดร. สมชาย", "th").size(), 1);
  EXPECT_EQ(split_sentences("Vive en 北京. Luego se fue.", "es").size(), 2);
  EXPECT_EQ(split_sentences("Hace frío. ¿Vienes?", "es").size(), 2);
  EXPECT_TRUE(ends_sentence("We left.", "Then it rained.", "en"));
  EXPECT_FALSE(ends_sentence("We met Dr.", "Lind.", "en"));
  EXPECT_FALSE(ends_sentence("We left", "", "en"));
}

TEST(Clauses, PreferAStrongBreakNearTheMiddle) {
  const Passage passage{"The tide was high, cold and fast; the boats, which were old, stayed in.",
                        {}};
  EXPECT_EQ(outlined(passage.text, split_clauses(passage, english(), 2, ClauseBreak::space)),
            "^The tide was high, cold and fast; |^the boats, which were old, stayed in.|");
  EXPECT_EQ(split_clauses({"No comma is here at all", {}}, english(), 2, ClauseBreak::comma).size(),
            1);
}

TEST(Literals, AreFoundWithTheirExactEdges) {
  for (const std::string expected : {
           "Hi ^%s|, ^%1$d| of ^%(total)5d| is ^%.2f|^%%| (^%lld|, ^%@|, ^%1|, ^%HOME%|).",
           "Hi ^{name}|, ^{{ user.name }}|, ^${HOME:-/}|, ^$PATH|, ^#{x}| and ^{a{b}c}|.",
           "See (^https://example.org/a_(b)?c=%20&d={e}|), ^www.example.org| or "
           "^a+b@example.co.uk|.",
           "Edit ^/etc/hosts|, ^~/.bashrc|, ^src/main.cpp|, ^C:\\Temp\\a.txt| and ^/home/josé|.",
           "Run ^`make -j 2`| with ^--dry-run|, ^max_size|, ^getName()| or ^std::sort|; press "
           "^Ctrl+C|.",
           "Ask ^@maria| about ^#release| ^:)| ^<a href=\"x y\">|here^</a>| ^&amp;| ^[12]|",
           "It fell 5% and 50%off, e.g. he/she paid $50 and/or 3.5km at 10:30, i.e. 1/2 of the "
           "U.S. "
           "rate.",
           "^\033[1;32m|She won^\033[0m|.",
           "^:user| joined ^:team|. See ^$1|, ^$2| and ^$3|, ^<%= a.b %>| or ^<?php echo 1; ?>|.",
           "Call ^load_config(options)| or ^print(x, \"a b\")| on the file(s) (soon) at 5 :30.",
           "It costs $1.50, $1,000, $1 million, $5, US$1 or -$2.",
           "Page ^$3| of ^$7|.",
           "One^\\n|Two in ^dir\\new|",
           "If a < b and c > d, McDonald's well-known COVID-19 rule (see above) holds.",
       }) {
    const std::string text = without(expected, "^|");
    EXPECT_EQ(outlined(text, find_literals(text)), expected);
  }
  EXPECT_EQ(find_placeholders("%d at https://example.org for {name}").size(), 2);
}

TEST(Spelling, FillsTheLettersThatTheModelLacks) {
  const auto filled = [](const std::string& output, const char* language, const char* source = "") {
    return edited(output, fill_unknowns(output, source, LanguageRules::of(language)).edits);
  };
  EXPECT_EQ(filled("⁇ No⁇l, ma s⁇ur na⁇ve va en Tha⁇lande", "fr"),
            "À Noël, ma sœur naïve va en Thaïlande");
  EXPECT_EQ(filled("⁇tes-vous là ? ⁇a va. Le Moyen ⁇ge, l'ambigu⁇té aigu⁇. ⁇uvre", "fr"),
            "Êtes-vous là ? Ça va. Le Moyen Âge, l'ambiguïté aiguë. Œuvre");
  EXPECT_EQ(filled("Jo⁇o", "fr", "Joao sings"), "Joao");
  EXPECT_EQ(filled("⁇rzte in ⁇sterreich, ⁇l und ⁇nderungen", "de"),
            "Ärzte in Österreich, Öl und Änderungen");
  EXPECT_EQ(filled("⁇tiu. ⁇ara. ⁇i", "ro"), "Știu. Țara. Și");
  EXPECT_FALSE(fill_unknowns("x⁇z", "", french()).guessed_all);
}

TEST(Spelling, RespellsAllButCopiedNames) {
  const std::string output = "A la fin, le coeur de l'Etat et Mme Lecoeur";
  EXPECT_EQ(edited(output, respell(output, "Mrs Lecoeur", french())),
            "À la fin, le cœur de l'État et Mme Lecoeur");
  const std::string romanian = "ţara si oraşul";
  EXPECT_EQ(edited(romanian, respell(romanian, "", LanguageRules::of("ro"))), "țara și orașul");
}

TEST(Punctuation, HasOneStyleInEachLanguage) {
  const auto set = [](const std::string& text, const char* language) {
    return edited(text, typeset(text, LanguageRules::of(language)));
  };
  EXPECT_EQ(
      set("Il dit: “l’eau d' ici”; «oui» ?! À 10:30, 5\" (?)", "fr"),
      "Il dit\u00A0: «\u00A0l'eau d'ici\u00A0»\u00A0; «\u00A0oui\u00A0»\u00A0?! À 10:30, 5\" (?)");
  EXPECT_EQ(set("Er sagt : \"geht’s ?\"", "de"), "Er sagt: „geht's?“");
  EXPECT_EQ(set("Dijo: \"hola\" ?", "es"), "Dijo: \"hola\" ?");
}

TEST(Plausibility, TellsFaultsFromTheSourcesOwnHabits) {
  EXPECT_TRUE(loops("et la paix et la paix et la paix", "and peace"));
  EXPECT_TRUE(loops("Nooooooooooooooo", "No"));
  EXPECT_FALSE(loops("de 4 à 5 à 2 à 3", "from 4-5 to 2-3"));
  EXPECT_FALSE(loops("non non non", "no no no"));
  EXPECT_TRUE(left_untranslated("The door is open.", "The door is open."));
  EXPECT_FALSE(left_untranslated("Configuration simple", "Simple configuration"));
  EXPECT_FALSE(left_untranslated("Maria Lind, New York", "Maria Lind, New York"));
}

TEST(Chat, IsToldFromProse) {
  for (const char* chat : {"idk", "I dont know.", "u ok", "Tell ur gf.", "that was great lol"}) {
    EXPECT_TRUE(reads_as_chat(chat, english())) << chat;
  }
  for (const char* prose : {"The bread is gf", "the pressure is 2 atm", "THE IMO SETS THE RULES.",
                            "The vector u is long.", "Lil Wayne sang.", "open the door"}) {
    EXPECT_FALSE(reads_as_chat(prose, english())) << prose;
  }
}

TEST(OtherLanguages, AreRecognised) {
  EXPECT_EQ(other_language("Nous reviendrons lundi avec le pain.", english()), "fr");
  EXPECT_EQ(other_language("Die Rechnung wurde noch nicht bezahlt.", english()), "de");
  EXPECT_EQ(other_language("Привет, как дела?", english()), "ru");
  EXPECT_EQ(other_language("The shop is closed until the end of the week.", french()), "en");
  // CLD2 alone takes each of these for some other language.
  for (const char* text :
       {"Pour me a drink.", "He lives in Morocco.", "Hide timer", "Orange",
        "Barking dogs seldom bite.", "El Niño causes floods.", "São Paulo floods kill dozens.",
        "Serve crème brûlée chilled.", "Maria Lind, Rio de Janeiro"}) {
    EXPECT_EQ(other_language(text, english()), "") << text;
  }
  EXPECT_EQ(other_language("Die Rechnung wurde noch nicht bezahlt.", LanguageRules::of("qaa")), "");
}

TEST(CldrNames, TranslateWholeLabelsOnly) {
  for (const auto& [label, name] : std::vector<std::pair<std::string, std::string>>{
           {"Estonia", "Estonie"},
           {"LATVIA", "LETTONIE"},
           {"Ivory Coast", "Côte d’Ivoire"},
           {"Saint Kitts and Nevis", "Saint-Christophe-et-Niévès"},
           {"Wed", "Mer."},
           {"Sept.", "Sept."},
           {"British English", "Anglais britannique"},
           {"We", "Me"},
           {"I ran", ""},
           {"US", ""},
           {"turkey", ""},
           {"Jordan!", ""},
           {"Wales", "Pays de Galles"},
           {"To Estonia", ""},
           {"In March", ""},
           {"Estonia is small", ""}}) {
    EXPECT_EQ(translate_name(label, english(), french()), name) << label;
  }
  EXPECT_EQ(translate_name("Monday", english(), LanguageRules::of("ja")), "月曜日");
  EXPECT_EQ(translate_name("Monday", english(), LanguageRules::of("qaa")), "");
}

}  // namespace
}  // namespace regard
