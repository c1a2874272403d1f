#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "support/languages.h"
#include "text/check/quantities.h"
#include "text/edited_text.h"
#include "text/quantity/cut_numbers.h"
#include "text/quantity/writing.h"

namespace regard {
namespace {

struct Case {
  const char* language;
  std::string source;
  std::string other;
};

QuantityCheck check(const Case& each) {
  return check_quantities(each.source, english(), each.other, LanguageRules::of(each.language));
}

// The text with each literal in its place, and only plain spaces.
std::string with_literals(const std::string& text, const std::vector<Literal>& literals) {
  TextEdits edits;
  for (const Literal& literal : literals) edits.push_back({literal.range, literal.text});
  EditedText edited(text);
  edited.apply(edits);
  std::string plain;
  for (CodePoint c; (c = code_point_at(edited.text(), c.end));) {
    plain += c.space() ? " " : c.range().of(edited.text());
  }
  return plain;
}

std::string written(const std::string& source, const char* language) {
  return with_literals(source, shield_quantities(source, read_source(source, english()).found,
                                                 english(), LanguageRules::of(language),
                                                 [](const Quantity&) { return Shield::whole; }));
}

TEST(Quantities, MayBeRewrittenAsATranslatorWould) {
  for (const Case& each : std::vector<Case>{
           {"fr", "1,250.5 tons", "1 250,5 tonnes"},
           {"fr", "at 9:30 pm", "à 21 h 30"},
           {"fr", "at 9.30pm", "à 21h30"},
           {"fr", "at 9pm", "à 9 heures du soir"},
           {"fr", "tonight at 7", "ce soir à 19 h"},
           {"fr", "1-3 pm", "de 1 à 3 heures de l'après-midi"},
           {"fr", "at 12 pm", "à midi"},
           {"fr", "the 19th century", "le XIXe siècle"},
           {"fr", "the 1980s", "les années 80"},
           {"fr", "in 2019-20", "en 2019-2020"},
           {"fr", "1,500,000 people", "1,5 million de gens"},
           {"fr", "$5 to $10 million", "de 5 à 10 millions de dollars"},
           {"fr", "-5 degrees", "moins 5 degrés"},
           {"fr", "at least 5", "au moins 5"},
           {"fr", "5 more miles", "5 milles de plus"},
           {"fr", "aged 5", "âgé de 5 ans"},
           {"fr", "300 books", "300 livres"},
           {"fr", "100 rooms and two hundred beds", "cent chambres et 200 lits"},
           {"fr", "half past seven", "7 h 30"},
           {"fr", "Take 2 500 mg tablets", "Prenez deux comprimés de 500 mg"},
           {"fr", "On June 3 120 students", "Le 3 juin, 120 étudiants"},
           {"fr", "June 3 and 4", "les 3 et 4 juin"},
           {"fr", "by 11/30/2024", "avant le 30 novembre 2024"},
           {"fr", "plus or minus 3.5%", "plus ou moins 3,5 %"},
           {"fr", "Gate 5 and 7 pm", "Porte 5 et 19 h"},
           {"fr", "from 9 to 9 pm", "de 9 h à 21 h"},
           {"fr", "from 09:15 until 8:15am", "de 09:15 à 8 h 15"},
           {"fr", "He won 2 second prizes", "Il a eu 2 deuxièmes prix"},
           {"fr", "Step 3 May Take Longer", "L'étape 3 peut durer"},
           {"fr", "Pay $20 100 times", "Payez 20 $ 100 fois"},
           {"fr", "It came to 19.90", "Cela fait 19,90"},
           {"fr", "It was (4.2)%", "Il était de -4,2 %"},
           {"fr", "the act (1990)", "la loi de 1990"},
           {"fr", "1/10,000", "1/10 000"},
           {"fr", "January 1st and 8th, in eight parts", "les 1er et 8 janvier, en huit parties"},
           {"fr", "a 15.6\" screen", "un écran de 15,6 po"},
           {"fr", "he said \"take 5\"", "il a dit « prends 5 »"},
           {"fr", "open 9-5", "ouvert de 9 h à 17 h"},
           {"fr", "at 8.05", "à 8 h 05"},
           {"fr", "from 12:00 until 1 AM", "de 12 h à 1 h"},
           {"fr", "ten to twelve men", "dix à douze hommes"},
           {"fr", "December 24, 25 and 31", "les 24, 25 et 31 décembre"},
           {"de", "at 7 pm", "um 19.00 Uhr"},
           {"de", "a 5-mile walk on June 3", "ein 5-Meilen-Lauf am 3. Juni"},
           {"ro", "20 metres for €2bn", "20 de metri pentru 2 miliarde de euro"},
           {"es", "2.5 miles", "2,5 millas"},
           {"zh", "123,400 people", "12.34万人"},
           {"qaa", "1,250", "1.250"},
       }) {
    const QuantityCheck result = check(each);
    EXPECT_TRUE(result.shields.empty() && !result.number_added) << each.source;
  }
}

TEST(Quantities, ThatChangeAreShielded) {
  for (const Case& each : std::vector<Case>{
           {"fr", "470.4 m", "440,4 m"},
           {"fr", "1,000 men", "1,000 hommes"},
           {"fr", "100 miles", "160 km"},
           {"fr", "100 miles", "100 milles (160 km)"},
           {"fr", "100 yds", "100 m"},
           {"fr", "three miles", "trois kilomètres"},
           {"fr", "seventy men", "soixante hommes"},
           {"fr", "3 billion", "3 millions"},
           {"fr", "3 billion", "3 billions"},
           {"fr", "-$500", "500 $"},
           {"fr", "minus 5", "5"},
           {"fr", "50k a year", "50 000 $ par an"},
           {"fr", "5 days", "5 semaines"},
           {"fr", "at 9:05 p.m.", "à 9 h 05"},
           {"fr", "at 12:30 am", "à 12 h 30"},
           {"fr", "5-7 pm", "de 5 à 19 h"},
           {"fr", "at 5", "à 17"},
           {"fr", "June 3", "3 juillet"},
           {"fr", "on 03/04/2024", "le 04/03/2024"},
           {"fr", "Python 3.10", "Python 3,10"},
           {"fr", "42 of 42 cats", "42 chats"},
           {"fr", "\uFFFC miles", "\uFFFC km"},
           {"de", "Take 2 500 mg tablets", "Nehmen Sie 2.500 mg Tabletten"},
           {"fr", "It was (1,450) then", "Il était de 1 450"},
           {"fr", "from £5 to £9", "de 5 livres à 9"},
           {"fr", "Upgrade from 11.17", "Passer de 11 h 17"},
           {"fr", "a 12\" pan", "une poêle de 12 cm"},
           {"fr", "at ten to five", "de 10 à 5 heures"},
           {"fr", "numpy>=1.20", "numpy>=1,20"},
           {"fr", "A$12", "12 $"},
           {"fr", "MX$600", "600 $"},
           {"fr", "1/10,000", "1/10,000"},
           {"fr", "versions 3.8 and 3.9", "versions 3,8 et 3,9"},
           {"fr", "new in 4.1", "nouveau dans 4,1"},
           {"fr", "between 5 and 7 pm", "entre 5 h et 19 h"},
           {"fr", "at quarter to eight", "à huit heures"},
           {"de", "at half past seven", "um halb sieben"},
           {"de", "12/23/1984", "12.23.1984"},
           {"de", "$8,311", "$8.311 US-Dollar"},
           {"ro", "6am, then 12:45 am", "6 dimineața, apoi 12.45"},
           {"ro", "for 12 mos", "pentru 12 ani"},
           {"de", "$5", "5 USD"},
           {"de", "40 degrees", "40 °C"},
           {"de", "11/30/2024", "11.30/2024"},
           {"ro", "40°F", "40 de grade Celsius"},
           {"es", "2.5 miles", "2,5 kilómetros"},
       }) {
    EXPECT_FALSE(check(each).shields.empty()) << each.source;
  }
  EXPECT_TRUE(check({"fr", "No.", "No 2001/108"}).number_added);
  EXPECT_TRUE(check({"fr", "Pay \uFFFC now", "Payez \uFFFC $"}).number_added);
}

TEST(Quantities, AreWrittenInTheTargetsNotation) {
  for (const Case& each : std::vector<Case>{
           {"fr", "-$1,250.50", "-1 250,50 $"},
           {"fr", "₹1,23,456", "123 456 ₹"},
           {"fr", "$2.5bn", "2,5 Md $"},
           {"fr", "in 2019, .5 mg", "in 2019, 0,5 mg"},
           {"fr", "1 tbsp, 100 yds", "1 cuillère à soupe, 100 yards"},
           {"fr", "1-3 pm", "13 h-15 h"},
           {"fr", "12:30 am, 7:30", "00:30, 7:30"},
           {"fr", "11/30/2024", "30 novembre 2024"},
           {"fr", "$50-100", "50 $-100 $"},
           {"fr", "$1-2M", "1 M $-2 M $"},
           {"fr", "₹2 to 3 crore", "20 M ₹ to 30 M ₹"},
           {"fr", "A$1,200 or CN¥130", "1 200 A$ or 130 CN¥"},
           {"fr", "it was (€3.2m), or minus 5", "it was (3,2 M €), or minus 5"},
           {"fr", "the price minus $5", "the price minus 5 $"},
           {"fr", "a quarter to one, at nine thirty", "12:45, at 9:30"},
           {"fr", "In May 15 men won 2 second prizes", "In May 15 men won 2 second prizes"},
           {"fr", "3/4″x2 or 5m²x3m²", "3/4″x2 or 5 m²x3m²"},
           {"de", "40 degrees Fahrenheit", "40 Grad Fahrenheit"},
           {"de", "3.5 million", "3,5 Millionen"},
           {"de", "June 3rd", "3. Juni"},
           {"ro", "20 miles at 7 pm", "20 de mile at 19:00"},
           {"zh", "1.5 million", "150万"},
       }) {
    EXPECT_EQ(written(each.source, each.language), each.other);
  }
}

TEST(Quantities, ThatCanBeReadInTwoWaysStayAsWritten) {
  for (const char* text :
       {"03/04/2024", "2024-03-04", "Take 2 500", "PHP 8.1, 8.2 and 9.0", "upgrade to 2.5", "1.2.3",
        "007", "B12", "1,23", "4K", "5m", "1C", "2/30/2024"}) {
    EXPECT_EQ(written(text, "de"), text);
  }
}

// What ICU writes must pass the check, or a shielded quantity would be no safer than the model's.
TEST(Quantities, ReadBackAsTheyWereWritten) {
  const std::vector<std::pair<std::string, std::string>> forms = {
      {"", ""},     {"-", ""},       {"$", ""},   {"-€", ""},       {"£", " million"},
      {"", "%"},    {"", " miles"},  {"", " kg"}, {"", " billion"}, {"", " degrees Celsius"},
      {"", " tsp"}, {"", " rupees"}, {"", " ft"}, {"", " minutes"}};
  std::mt19937 random(12);
  for (int trial = 0; trial < 600; ++trial) {
    std::string digits = std::to_string(2 + random() % 998);
    for (auto groups = random() % 3; groups > 0; --groups) {
      digits += "," + std::to_string(1000 + random() % 1000).substr(1);
    }
    if (random() % 2 == 0) digits += "." + std::to_string(1 + random() % 9);
    const auto& [before, after] = forms[random() % forms.size()];
    const std::string source = fmt::format("{}{}{}", before, digits, after);
    const char* language = std::array{"fr", "de", "ro"}[trial % 3];
    const Case each{language, source, written(source, language)};
    EXPECT_TRUE(check(each).shields.empty()) << source << " as " << each.other;
    const Case changed{language, fmt::format("{}1{}{}", before, digits, after), each.other};
    EXPECT_FALSE(check(changed).shields.empty()) << changed.source << " as " << each.other;
  }
}

// Whatever is shielded, its literals are in order, inside the text, and not empty.
TEST(Quantities, OfAnyTextGiveSoundLiterals) {
  const std::vector<std::string> parts = {
      "1",      "12",   "07",  "500",    "2024",  "000", "3.10", ",",       ".",
      ":",      "/",    "-",   "–",      " ",     " ",   " ",    " ",       "(",
      ")",      "$",    "₹",   "A$",     "%",     "°",   "″",    "m",       "k",
      "x",      "h",    "s",   "th",     "km",    "pm",  "p.m.", "May",     "million",
      "to",     "and",  "of",  "at",     "minus", "a",   "two",  "hundred", "half past",
      "second", "Node", "was", "\uFFFC", "é",     "万"};
  std::mt19937 random(3);
  const auto soup = [&] {
    std::string text;
    for (auto count = 1 + random() % 9; count > 0; --count) text += parts[random() % parts.size()];
    return text;
  };
  for (int trial = 0; trial < 20'000; ++trial) {
    const Case each{trial % 2 == 0 ? "fr" : "de", soup(), soup()};
    std::size_t position = 0;
    for (const Literal& literal : check(each).shields) {
      ASSERT_LT(literal.range.begin, literal.range.end) << each.source;
      ASSERT_LE(position, literal.range.end) << each.source;
      ASSERT_EQ(character_boundary(each.source, literal.range.begin), literal.range.begin)
          << each.source;
      ASSERT_LE(literal.range.end, each.source.size()) << each.source;
      ASSERT_FALSE(literal.text.empty()) << each.source;
      position = literal.range.end;
    }
  }
}

TEST(CutNumbers, EndAtACutBetweenDigits) {
  const auto pieces = [](const std::string& text, const std::vector<Range>& spans) {
    std::vector<Literal> literals = cut_numbers(text, spans, english(), LanguageRules::of("de"));
    for (Literal& literal : literals) literal.text = "[" + literal.text + "]";
    return with_literals(text, literals);
  };
  EXPECT_EQ(pieces("$4,5003 now", {{6, 7}}), "$[4.500][3] now");
  EXPECT_EQ(pieces("1,2001,100", {{0, 5}, {5, 10}}), "[1.200][1.100]");
  EXPECT_EQ(pieces("1,250.50", {{0, 5}, {6, 8}}), "[1.250][,][50]");
  EXPECT_EQ(pieces("10-3", {{2, 4}}), "[10][-3]");
  EXPECT_EQ(pieces("Python 3.910", {{9, 10}, {10, 12}}), "Python [3.][9][10]");
  EXPECT_EQ(pieces("1,250 men", {{0, 5}}), "1,250 men");
}

}  // namespace
}  // namespace regard
