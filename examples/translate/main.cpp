// translate MODEL TEXT...: translates the texts in one batch, and shows which word gave which.
#include <regard/regard.h>

#include <iostream>

int main(int count, char** arguments) {
  if (count < 3) {
    std::cerr << "usage: translate MODEL TEXT...\n";
    return 2;
  }
  try {
    regard::Options options;
    options.model = arguments[1];
    regard::Translator translator(options);

    std::vector<regard::Source> sources;
    for (const char* text : std::span(arguments + 2, arguments + count)) {
      sources.push_back({.text = text, .align = regard::WordBreaks::punctuation});
    }
    const std::vector<regard::Translation> translations = translator.translate(sources);

    for (std::size_t i = 0; i < sources.size(); ++i) {
      const regard::Translation& translation = translations[i];
      const regard::Alignment& alignment = translation.alignment;
      std::cout << translation.text << '\n';
      for (const auto [source, target] : alignment.links) {
        std::cout << "  " << alignment.source_words[source].of(sources[i].text) << " -> "
                  << alignment.target_words[target].of(translation.text) << '\n';
      }
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
