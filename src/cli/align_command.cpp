#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "align/alignment.h"
#include "align/words.h"
#include "cli/text_pairs.h"
#include "formats/html/tags.h"

namespace regard {
namespace {

constexpr std::size_t kAlignBatch = 512;

std::string pharaoh(const Alignment& alignment) {
  std::string pairs;
  for (const auto [source, target] : alignment.links) {
    pairs += fmt::format("{}{}-{}", pairs.empty() ? "" : " ", source, target);
  }
  return pairs;
}

// A line with inline XML or HTML tags, as translation memories hold them.
class TaggedLine {
 public:
  // A tag without a partner encloses nothing. Character references stay as they are.
  explicit TaggedLine(std::string_view line);

  const std::string& text() const { return text_; }  // without the tags
  // The translation of text(), with each tag round the words that its own words became.
  std::string tagged_translation(const Alignment& alignment) const;

 private:
  struct Element {
    std::string start_tag;
    std::string end_tag;
  };

  std::string text_;
  std::vector<Element> elements_;
  std::vector<Range> spans_;  // one for each element
};

TaggedLine::TaggedLine(std::string_view line) {
  std::vector<std::pair<std::string, std::size_t>> open;  // name and element
  std::unordered_map<std::string, int> open_counts;
  for (std::size_t position = 0; position < line.size();) {
    if (line[position] != '<' || !starts_tag(line, position)) {
      text_ += line[position++];
      continue;
    }
    const std::optional<Tag> tag = read_tag(line, position);
    if (!tag) {
      text_ += line.substr(position);
      break;
    }
    position = tag->bytes.end;
    if (tag->is_end && open_counts[tag->name] > 0) {
      for (bool closed = false; !closed; open.pop_back()) {
        const auto& [name, element] = open.back();
        --open_counts[name];
        closed = name == tag->name;
        if (!closed) continue;
        elements_[element].end_tag = tag->bytes.of(line);
        spans_[element].end = text_.size();
      }
      continue;
    }
    if (!tag->is_end && !tag->closes_itself) {
      open.emplace_back(tag->name, elements_.size());
      ++open_counts[tag->name];
    }
    elements_.push_back({std::string(tag->bytes.of(line)), {}});
    spans_.push_back({text_.size(), text_.size()});
  }
}

std::string TaggedLine::tagged_translation(const Alignment& alignment) const {
  const std::vector<Range> spans = project_spans(alignment, spans_);
  std::vector<std::size_t> order(spans.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t element) {
    return std::pair(spans[element].begin, !spans[element].empty());
  });

  std::string line;
  std::size_t copied = 0;
  std::vector<std::size_t> open;
  const auto copy_until = [&](std::size_t position) {
    line += Range{std::exchange(copied, position), position}.of(alignment.target);
  };
  const auto advance_to = [&](std::size_t position) {
    for (; !open.empty() && spans[open.back()].end <= position; open.pop_back()) {
      copy_until(spans[open.back()].end);
      line += elements_[open.back()].end_tag;
    }
    copy_until(position);
  };
  for (const std::size_t element : order) {
    advance_to(spans[element].begin);
    line += elements_[element].start_tag;
    open.push_back(element);
  }
  advance_to(alignment.target.size());
  return line;
}

// One line of input: what the model is asked, and what is printed of its answer.
class AlignedLine {
 public:
  AlignedLine(Source& source, bool tags, bool raw) : given_(source.target.has_value()) {
    source.align = tags ? WordBreaks::punctuation : WordBreaks::spaces;
    if (tags) {
      source.text = tagged_.emplace(source.text).text();
    } else if (given_ && !raw) {
      typed_ = {detokenise(source.text), detokenise(*source.target)};
      source.text = typed_->first.text;
      source.target = typed_->second.text;
    }
  }

  std::string answer(const Translation& translation) const {
    if (tagged_) return tagged_->tagged_translation(translation.alignment);
    if (typed_) return pharaoh(align_words(typed_->first, typed_->second, translation.passes));
    if (given_) return pharaoh(translation.alignment);
    std::string text = translation.text;
    std::ranges::replace(text, '\t', ' ');
    return text + '\t' + pharaoh(translation.alignment);
  }

 private:
  bool given_;
  std::optional<TaggedLine> tagged_;
  std::optional<std::pair<SplitText, SplitText>> typed_;
};

ExitStatus align(const Call& call, Terminal& terminal) {
  PairReader reader(call);
  Output output(call.output, terminal);
  const Translator translator(call.options, terminal);
  for (std::vector<Source> sources; !(sources = reader.read(kAlignBatch)).empty();) {
    std::vector<AlignedLine> lines;
    lines.reserve(sources.size());
    for (Source& source : sources) lines.emplace_back(source, call.tags, call.options.raw);
    const std::vector<Translation> translations = translator.translate(sources);
    std::string text;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      reader.report_warnings(i, translations[i], terminal);
      text += lines[i].answer(translations[i]) + '\n';
    }
    output.write(text);
  }
  output.commit();
  return kDone;
}

}  // namespace

void add_align_command(CLI::App& program, Call& call) {
  CLI::App& command = *program.add_subcommand(
      "align", "Link the words of each line to those of its translation, as Pharaoh pairs");
  define_command(command, call, align,
                 {{R"(regard align "She bought a red car.")",
                   "Print the translation, a tab, and source-target pairs"},
                  {"regard align -i corpus.en --target-file corpus.fr", "Align a parallel text"}});
  add_pair_flags(command, call);
  add_string(command, "-o,--output", "FILE", "Write to this file", call.output);
  command.add_flag("--tags", call.tags,
                   "Print each translation with its source's inline tags, not the pairs");
  add_model_flags(command, call);
}

}  // namespace regard
