// gettext catalogues are merged by msgid, as msgmerge does it: the template's new entries go into
// the output, whose empty translations the format's reader then fills.
#include <algorithm>

#include "base/ascii.h"
#include "documents/update/entries.h"
#include "formats/catalogues/gettext.h"
#include "formats/catalogues/pairs.h"
#include "text/patterns.h"

namespace regard {
namespace {

std::string key_of(const PoEntry& entry) {
  return entry.context ? entry.context->text + '\4' + entry.id.text : entry.id.text;
}

// Taking the fuzzy flag away is a person's work too: it approves the translation.
std::string translation_of(const PoEntry& entry) {
  std::string text = entry.is_fuzzy() ? "fuzzy" : "";
  for (const PoString& form : entry.translations) (text += '\0') += form.text;
  return text;
}

std::string source_of(const PoEntry& entry) {
  std::string text = entry.plural_id ? entry.id.text + '\0' + entry.plural_id->text : entry.id.text;
  return entry.has_translation() ? text + translation_of(entry) : text;
}

// The translators' comments of an entry, but for those that `other` has too.
std::string comments_of(std::string_view entry, std::string_view other) {
  std::string comments;
  for (const Range range : find_lines(entry)) {
    const std::string_view line = range.of(entry);
    if (line.starts_with("# ") && other.find(line) == kNowhere)
      comments.append(line).append(line_end_of(entry));
  }
  return comments;
}

// An obsolete entry is one whose lines are commented out with "#~".
std::string obsolete(std::string_view entry) {
  std::string text(entry);
  RE2::GlobalReplace(&text, R"((?m)^#[:.].*\n)", "");
  RE2::GlobalReplace(&text, R"((?m)^([^#\r\n]))", "#~ \\1");
  RE2::GlobalReplace(&text, R"((?m)^#\|)", "#~|");
  return text;
}

// Brings back the obsolete entries that the source has again: gettext allows a msgid only once.
std::string revived(std::string_view file, const std::set<std::string>& keys) {
  static const RE2 entry_pattern(
      R"((?m)((?:^#~\|.*\n)*(?:^#~ *(?:msgctxt|msgid ).*\n(?:^#~ *".*\n)*)+)"
      R"((?:^#~ *(?:msgid_plural|msgstr|").*\n?)+))");
  std::string text;
  for (re2::StringPiece found; has_match(file, entry_pattern, &found);) {
    const std::size_t begin = found.data() - file.data();
    std::string live(found.data(), found.size());
    RE2::GlobalReplace(&live, R"((?m)^#~\|)", "#|");
    RE2::GlobalReplace(&live, R"((?m)^#~ *)", "");
    std::vector<PoEntry> entries;
    error_of([&] { entries = read_po_entries(live); });
    const bool is_back = entries.size() == 1 && keys.contains(key_of(entries.front()));
    text.append(file.substr(0, begin)).append(is_back ? live : file.substr(begin, found.size()));
    file.remove_prefix(begin + found.size());
  }
  return text.append(file);
}

class PoMerge final : public Merge {
 public:
  explicit PoMerge(MergeInput input)
      : input_(std::move(input)),
        sources_(read_po_entries(input_.source)),
        entries_(input_, *this) {
    std::erase_if(sources_, std::mem_fn(&PoEntry::is_header));
    if (input_.output) {
      document_ = reading_output([&] { return input_.format.read(joined(), input_.languages); });
    } else {
      document_ = input_.format.read(input_.source, input_.languages);
      for (const PoEntry& entry : sources_) entries_.count(Fate::added, false, entry.line);
    }
  }

  const std::vector<Source>& segments() const override { return document_->segments(); }

  Merged finish(std::span<const Translation> translations) const override {
    Merged merged{document_->write(translations), {}};
    std::map<std::string, std::string> written;
    for (const PoEntry& entry : read_po_entries(merged.content)) {
      written[key_of(entry)] = translation_of(entry);
    }
    for (const PoEntry& entry : sources_) {
      const std::string key = key_of(entry);
      merged.blocks.push_back(
          Entries::block_for(key, source_of(entry), written[key], persons_.contains(key)));
    }
    return merged;
  }

 private:
  // The output, with the source's own entry wherever a translation is wanted.
  std::string joined() {
    std::map<std::string, const PoEntry*> source_by_key;
    for (const PoEntry& entry : sources_) source_by_key[key_of(entry)] = &entry;
    std::set<std::string> missing;
    for (const auto& [key, entry] : source_by_key) missing.insert(key);
    for (const PoEntry& entry : read_po_entries(*input_.output)) missing.erase(key_of(entry));
    const std::string output = revived(*input_.output, missing);
    const std::vector<PoEntry> entries = read_po_entries(output);
    if (output != *input_.output) differences.push_back({0, "back in the source"});
    line_end_ = line_end_of(output);

    std::set<std::string> present;
    for (const PoEntry& entry : entries) present.insert(key_of(entry));
    std::map<std::string, std::string> after;  // by the key of the entry before, "" for the header
    std::string previous;
    for (const PoEntry& entry : sources_) {
      if (present.contains(key_of(entry))) {
        previous = key_of(entry);
        continue;
      }
      after[previous] += fmt::format("{0}{0}{1}", line_end_, text_of(entry));
      entries_.count(Fate::added, false, entry.line);
    }

    std::string text;
    std::size_t position = 0;
    for (const PoEntry& entry : entries) {
      const auto source = source_by_key.find(key_of(entry));
      const std::string merged =
          merged_entry(entry, output, source == source_by_key.end() ? nullptr : source->second);
      const std::string_view gap = Range{position, entry.bytes.begin}.of(output);
      const bool is_blank = without_white_edges(gap, {0, gap.size()}).empty();
      text.append(merged.empty() && is_blank ? "" : gap).append(merged);
      text += std::exchange(after[key_of(entry)], "");
      position = entry.bytes.end;
    }
    return text.append(after[""]).append(output, position);
  }

  std::string text_of(const PoEntry& source) const {
    return with_line_ends(source.bytes.of(input_.source), line_end_);
  }

  // Empty if the entry goes.
  std::string merged_entry(const PoEntry& entry, std::string_view output, const PoEntry* source) {
    std::string text(entry.bytes.of(output));
    if (entry.is_header()) return text;
    const std::string key = key_of(entry);
    const std::string original = source ? source_of(*source) : "";
    auto [fate, is_persons, old_source, old_parts] =
        entries_.judge(key, source ? std::optional<std::string_view>(original) : std::nullopt,
                       translation_of(entry));
    is_persons = is_persons && entry.has_translation();
    if (source &&
        source->plural_id.value_or(PoString()).text != entry.plural_id.value_or(PoString()).text)
      fate = Fate::changed;
    const bool is_unfinished = entry.lacks_translation() && (fate == Fate::kept || !source);
    entries_.count(is_unfinished && fate != Fate::removed ? Fate::added : fate, is_persons,
                   source ? source->line : 0);
    if (fate == Fate::kept || fate == Fate::foreign) {
      if (is_persons) persons_.insert(key);
      if (is_persons) add_pairs(entry, corrections);
      return text;
    }
    if (is_persons) {
      displaced.push_back(
          {old_source, source ? "its source changed" : "its source was removed", text});
    }
    const std::string fresh = source ? text_of(*source) : "";
    const std::string comments = comments_of(text, fresh);
    return source ? comments + fresh : is_persons || !comments.empty() ? obsolete(text) : "";
  }

  MergeInput input_;
  std::vector<PoEntry> sources_;
  Entries entries_;
  std::string line_end_;
  std::set<std::string> persons_;  // keys
  std::unique_ptr<Document> document_;
};

}  // namespace

std::unique_ptr<Merge> merge_po(MergeInput input) {
  input.source = as_template(std::move(input.source), input.languages.from);
  return std::make_unique<PoMerge>(std::move(input));
}

}  // namespace regard
