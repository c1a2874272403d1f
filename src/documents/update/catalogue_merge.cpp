// Catalogues are merged by key. The output keeps its own order, comments and spacing, and a new key
// goes after the one that it follows in the source.
//
// A translation is not laid out as its source is: it may have more plural forms, or a <target>. So
// the output is compared with a template, which is the source as regard would write it if each
// message were its own translation.
#include <fmt/ranges.h>

#include <algorithm>

#include "documents/update/entries.h"
#include "documents/update/entry_texts.h"
#include "documents/update/rendering.h"
#include "formats/catalogues/catalogue.h"
#include "formats/catalogues/pairs.h"
#include "text/patterns.h"

namespace regard {
namespace {

// A file in the target's language, and its entries that hold no others.
class Version {
 public:
  struct Leaf {
    std::string key;  // with the keys of the groups around it
    const CatalogueEntry* entry;
  };

  Version(const MergeInput& input, std::string content)
      : document_(input.format.read(std::move(content), {input.languages.to, input.languages.to})) {
    find_leaves(root(), "");
  }

  const Catalogue& catalogue() const { return dynamic_cast<const Catalogue&>(*document_); }
  const CatalogueEntry& root() const { return catalogue().root; }
  std::string_view file() const { return catalogue().source; }
  // With a repeated key, the last one counts, as it does for the programs that read the file.
  const CatalogueEntry* find(const std::string& key) const {
    return by_key_.contains(key) ? by_key_.at(key) : nullptr;
  }

  // Its lines after the first move by as much as `entry` must to stand in `column`.
  std::string text(Range bytes, const CatalogueEntry& entry, std::size_t column,
                   std::string_view line_end) const {
    std::string moved;
    const std::string_view given = bytes.of(file());
    for (const Range line : find_lines(given)) {
      const std::size_t margin = skip_over(line.of(given), 0, " ");
      if (line.begin > 0) moved += line_end;
      if (line.begin > 0 && !line.empty())
        moved.append(std::max(margin + column, entry.column) - entry.column, ' ');
      moved += line.of(given).substr(line.begin > 0 ? margin : 0);
    }
    return given.ends_with('\n') ? moved.append(line_end) : moved;
  }

  std::vector<Leaf> leaves;
  std::vector<Leaf> all;  // the groups too, each before its entries

 private:
  void find_leaves(const CatalogueEntry& group, const std::string& path) {
    for (const CatalogueEntry& child : group.children) {
      by_key_[path + child.key] = &child;
      all.push_back({path + child.key, &child});
      child.children.empty() ? leaves.push_back({path + child.key, &child})
                             : find_leaves(child, path + child.key + '\n');
    }
  }

  std::unique_ptr<Document> document_;
  std::map<std::string, const CatalogueEntry*> by_key_;
};

std::string said_in(const CatalogueEntry& entry) {
  std::string words = entry.state;
  for (const std::string& text : entry.texts) (words += '\0') += text;
  return words;
}

std::string source_in(const CatalogueEntry& entry) { return entry.original + said_in(entry); }

bool is_empty(const CatalogueEntry& entry) {
  return std::ranges::all_of(entry.texts, &std::string::empty) &&
         (entry.state.empty() || !entry.texts.empty());
}

// Whether the value has a comment or a note that `other` lacks.
bool has_own_note(const CatalogueEntry& entry, std::string_view file, std::string_view other) {
  static const RE2 note(R"((?s)(<!--.*?-->|<note\b.*?</note>|<alt-trans\b)|\n *(#[^\r\n]*))");
  re2::StringPiece rest = as_piece(entry.value.of(file));
  for (std::string element, line; RE2::FindAndConsume(&rest, note, &element, &line);) {
    const bool is_text = !line.empty() && said_in(entry).find(line) != kNowhere;
    if (!is_text && other.find(element + line) == kNowhere) return true;
  }
  return false;
}

class CatalogueMerge final : public Merge {
 public:
  explicit CatalogueMerge(MergeInput input)
      : input_(std::move(input)),
        rendering_(input_.format, input_.source, input_.languages, input_.settings),
        unchanged_(rendering_.write({})),
        template_(input_, unchanged_.content),
        entries_(input_, *this) {
    if (input_.output) reading_output([&] { output_.emplace(input_, *input_.output); });
    if (output_) judge();
    for (const auto& [key, entry] : template_.leaves) {
      if (!plans_.contains(key)) renew(key, *entry);
    }
    for (const auto& [hash, loose] : loose_) retire(loose);
    if (output_ && differences.empty() &&
        with_agreeing_heads(*output_, template_) != output_->file())
      differences.push_back({0, "marked up differently"});
  }

  const std::vector<Source>& segments() const override { return rendering_.wanted(); }

  Merged finish(std::span<const Translation> translations) const override {
    const Version fresh(input_, rendering_.write(translations).content);
    std::optional<Version> merged;
    if (output_ && !output_->leaves.empty()) {
      const std::string_view file = output_->file();
      const Range all = span_of(output_->root());
      std::string content = fmt::format("{}{}{}", file.substr(0, all.begin),
                                        merged_members(fresh.root(), output_->root(), "", fresh),
                                        file.substr(all.end));
      with_context("the new entries do not fit into its output; --force translates it afresh", [&] {
        // The root comes first, since a new entry may need one of its namespaces.
        std::string agreeing = with_agreeing_heads(
            merged.emplace(input_, with_agreeing_root(std::move(content), fresh)), fresh);
        if (agreeing != merged->file()) merged.emplace(input_, std::move(agreeing));
        if (!merged->catalogue().fault.empty() && fresh.catalogue().fault.empty())
          fail("{}", merged->catalogue().fault);
      });
    }
    const Version& result = merged ? *merged : fresh;
    Merged finished{std::string(result.file()), {}};
    for (const auto& [key, entry] : template_.leaves) {
      const CatalogueEntry* written = result.find(key);
      if (written == nullptr)
        fail("{} has no place in the output; --force translates it afresh", name_of(key));
      const Plan& plan = plans_.at(key);
      // In YAML, a block of text takes in the comments that are indented below it.
      if (!plan.kept && written->items.empty() && fresh.find(key) &&
          written->texts != fresh.find(key)->texts)
        fail<OutputError>("{} would be misread in its place; take out the comments that follow it",
                          name_of(key));
      Block& block = finished.blocks.emplace_back(
          Entries::block_for(key, source_in(*entry), said_in(*written), plan.is_persons));
      if (entry->texts.size() > 1)
        std::ranges::transform(entry->texts, std::back_inserter(block.sentences), stable_hash);
    }
    return finished;
  }

 private:
  // For a leaf of the template: the output's entry whose value it gets, or none for a new one.
  struct Plan {
    const CatalogueEntry* kept = nullptr;
    bool is_persons = false;
  };
  // An entry of the output whose key has gone or whose source has changed.
  struct Loose {
    Version::Leaf leaf;
    Entries::Verdict verdict;
    bool had_gaps = false;     // its source is the same, but some of its texts are empty
    bool loses_words = false;  // of a person's
  };

  // Without XLIFF's <file> and <body>.
  static std::string name_of(std::string key) {
    RE2::GlobalReplace(&key, "<[^\n]*\n", "");
    return replace_characters(key, "\n", {"."});
  }
  static Range span_of(const CatalogueEntry& group) {
    return {group.children.front().bytes.begin, group.children.back().bytes.end};
  }

  std::string with_agreeing_root(std::string content, const Version& fresh) const {
    const Range head = output_->root().head;
    if (head.empty()) return content;
    return content.replace(head.begin, head.size(),
                           fresh.catalogue().agreeing_head(head.of(output_->file()),
                                                           fresh.root().head.of(fresh.file())));
  }

  static std::string with_agreeing_heads(const Version& theirs, const Version& ours) {
    std::string content;
    std::size_t position = 0;
    for (const auto& [key, entry] : theirs.all) {
      const CatalogueEntry* same = ours.find(key);
      if (!same || theirs.find(key) != entry || same->head.end == 0 || entry->head.end == 0)
        continue;
      content +=
          Range{std::exchange(position, entry->head.end), entry->head.begin}.of(theirs.file());
      content +=
          ours.catalogue().agreeing_head(entry->head.of(theirs.file()), same->head.of(ours.file()));
    }
    return content.append(theirs.file().substr(position));
  }

  void judge() {
    bool shares_a_key = false;
    for (const auto& [key, entry] : output_->leaves) {
      const CatalogueEntry* wanted = template_.find(key);
      shares_a_key = shares_a_key || wanted != nullptr;
      if (output_->find(key) != entry) continue;
      if (wanted && is_empty(*entry) && !(is_empty(*wanted) && wanted->children.empty())) {
        if (has_own_note(*entry, output_->file(), wanted->value.of(template_.file())))
          retire({{key, entry}, {Fate::changed, true, 0}, true, true});
        continue;
      }
      const bool is_leaf = wanted && wanted->children.empty();
      const std::string source = is_leaf ? source_in(*wanted) : "";
      Entries::Verdict verdict = entries_.judge(
          key, is_leaf ? std::optional<std::string_view>(source) : std::nullopt, said_in(*entry));
      // Symfony's English file has an old wording for its key, and today's as its target.
      if (is_leaf && wanted->original != entry->original &&
          wanted->texts != std::vector{entry->original})
        verdict.fate = Fate::changed;
      if (wanted && !is_leaf && verdict.fate == Fate::foreign) {
        fail<OutputError>(
            "line {}: {} is one value, and a group in the source; give it the source's keys, one "
            "on each line",
            output_->catalogue().line_at(entry->value.begin), name_of(key));
      }
      verdict.is_persons = verdict.is_persons && !is_empty(*entry);
      edited = edited || verdict.is_persons;
      const bool has_gaps =
          verdict.fate == Fate::kept && verdict.is_persons && lacks_a_text(*wanted, *entry);
      const bool loses_words =
          has_gaps ? !reuse(key, *wanted, *entry, match_texts(*wanted, *entry), true)
          : verdict.fate == Fate::changed && verdict.is_persons && is_leaf
              ? !reuse(key, *wanted, *entry,
                       match_unchanged_texts(*wanted, *entry, verdict.old_parts), false)
              : verdict.is_persons;
      if (has_gaps) verdict = {Fate::changed, true, 0};
      if (verdict.fate == Fate::kept) keep(key, *wanted, {entry, verdict.is_persons});
      if (verdict.fate == Fate::changed || verdict.fate == Fate::removed)
        loose_.emplace(verdict.old_source, Loose{{key, entry}, verdict, has_gaps, loses_words});
      if (verdict.fate == Fate::changed) replaced_.insert(key);
      if (verdict.fate == Fate::removed) removed_.insert(entry);
    }
    if (!shares_a_key && input_.blocks.empty() && edited)
      fail<OutputError>("it has none of the source's keys; if it is not for {}, give --to",
                        input_.languages.to);
    // A file with only comments has no entry for a new one to follow.
    needs_backup = output_->leaves.empty() && !template_.leaves.empty() &&
                   has_match(output_->file(), "#|<!--|/[*/]");
  }

  void keep(const std::string& key, const CatalogueEntry& wanted, Plan plan) {
    plans_[key] = plan;
    entries_.count(Fate::kept, plan.is_persons, line_of(wanted));
    if (plan.is_persons) learn(wanted, *plan.kept, match_texts(wanted, *plan.kept));
  }

  // Makes memory of a person's texts, and says whether there were any.
  bool learn(const CatalogueEntry& wanted, const CatalogueEntry& theirs,
             const TextMatches& matches) {
    const std::size_t before = corrections.size();
    for (const auto& [ours, its] : matches) {
      const std::string &from = wanted.texts[ours], &to = theirs.texts[its];
      if (from != to && (from + to).find(kElementMark) == kNowhere) add_pair(from, to, corrections);
    }
    return corrections.size() > before;
  }

  // For an entry that is written again. A person's items are copied into it where the format
  // allows, and else serve as memory. Says whether nothing is left to review.
  bool reuse(const std::string& key, const CatalogueEntry& wanted, const CatalogueEntry& theirs,
             const TextMatches& matches, bool is_same_source) {
    if (learn(wanted, theirs, matches)) reused_.try_emplace(key);
    if (wanted.items.size() != wanted.texts.size() || theirs.items.size() != theirs.texts.size())
      return false;
    if (!is_same_source && !theirs.original.empty()) return false;  // an item holds its source
    std::vector<std::string> left = theirs.texts;
    for (const auto& [ours, its] : matches) {
      // In a new source, a link may have changed although its text has not.
      const bool has_link = theirs.items[its].of(output_->file()).find("href") != kNowhere;
      if (left[its].empty() || (!is_same_source && has_link)) continue;
      reused_[key][ours] = theirs.items[its];
      left[its].clear();
    }
    return is_same_source && std::ranges::all_of(left, &std::string::empty);
  }

  // The edits that wrote the template's entry.
  std::span<const Written::Edit> edits_in(const CatalogueEntry& entry) const {
    const std::vector<Written::Edit>& edits = unchanged_.edits;
    return {std::ranges::partition_point(
                edits, [&](const auto& edit) { return edit.output.end <= entry.value.begin; }),
            std::ranges::partition_point(
                edits, [&](const auto& edit) { return edit.output.begin < entry.value.end; })};
  }

  int line_of(const CatalogueEntry& entry) const {
    for (const Written::Edit& edit : edits_in(entry)) {
      if (!edit.segments.empty()) return rendering_.all()[edit.segments.front()].line;
    }
    return 0;
  }

  void renew(const std::string& key, const CatalogueEntry& given) {
    const CatalogueEntry& wanted =
        template_.find(key)->children.empty() ? *template_.find(key) : given;
    // A person's entry may be a group where ours is one value, as with a plural that has a typo.
    if (const CatalogueEntry* group = output_ ? output_->find(key) : nullptr;
        group && !group->children.empty() && is_foreign(*group))
      return keep(key, wanted, {group, true});
    const std::uint64_t source = stable_hash(source_in(wanted));
    if (const auto moved = loose_.find(source);
        moved != loose_.end() && !is_empty(wanted) &&
        (moved->second.verdict.is_persons || !input_.redo)) {
      differences.push_back({line_of(wanted), "moved"});
      keep(key, wanted, {moved->second.leaf.entry, moved->second.verdict.is_persons});
      loose_.erase(moved);
      return;
    }
    plans_[key] = {nullptr, reused_.contains(key)};
    std::size_t segments = 0;
    for (const Written::Edit& edit : edits_in(wanted)) {
      for (const std::size_t segment : edit.segments) rendering_.want(segment), segments = 1;
    }
    entries_.count(replaced_.contains(key) ? Fate::changed : Fate::added, false, line_of(wanted),
                   segments);
  }

  bool is_foreign(const CatalogueEntry& entry) const {
    return entry.children.empty()
               ? !removed_.contains(&entry)
               : std::ranges::any_of(entry.children, [&](const CatalogueEntry& child) {
                   return is_foreign(child);
                 });
  }

  static std::string readable(const CatalogueEntry& entry) {
    std::vector<std::string> texts = entry.texts;
    texts.erase(std::unique(texts.begin(), texts.end()),
                texts.end());  // a form that only the target has
    std::string text = fmt::to_string(fmt::join(texts, "\n"));
    RE2::GlobalReplace(&text, fmt::format(R"( {}\d+)", kElementMark), "");
    return text;
  }

  void retire(const Loose& loose) {
    const auto& [key, entry] = loose.leaf;
    const bool is_removed = loose.verdict.fate == Fate::removed;
    if (is_removed) entries_.count(Fate::removed, loose.verdict.is_persons, 0);
    const std::string_view text = entry->bytes.of(output_->file());
    // Its comments and notes go with it, and may be a person's.
    static const RE2 comment(R"((?m)^\s*(?:[#!]|//)|\s#\s|/\*|<!--|<note)");
    const CatalogueEntry* wanted = template_.find(key);
    const bool loses_note =
        !is_removed && entry->original.empty() &&
        has_own_note(*entry, output_->file(), wanted->value.of(template_.file()));
    if (!loose.loses_words && !loses_note &&
        !((is_removed || !entry->original.empty()) && has_match(text, comment)))
      return;
    displaced.push_back(
        {loose.verdict.old_source,
         loose.had_gaps ? fmt::format("{} lacked some text, and was written again", name_of(key))
                        : fmt::format("the source of {} {}", name_of(key),
                                      is_removed ? "was removed" : "changed"),
         std::string(text), is_removed ? "" : readable(*wanted),
         loose.verdict.is_persons || loses_note});
  }

  // `entry` is the fresh version's, at `key`. Its leaves get the values that are kept for them.
  std::string value_for(const CatalogueEntry& entry, const std::string& key, std::size_t column,
                        const Version& fresh) const {
    const std::string_view line_end = output_->catalogue().line_end;
    const auto plan = plans_.find(key);
    if (entry.children.empty() && plan != plans_.end() && plan->second.kept)
      return output_->text(plan->second.kept->value, *plan->second.kept, column, line_end);
    std::string text;
    std::size_t position = entry.value.begin;
    if (const auto reused = reused_.find(key); reused != reused_.end()) {
      for (const auto& [index, theirs] : reused->second) {
        if (index >= entry.items.size()) break;
        const Range ours = entry.items[index];
        text +=
            fresh.text({std::exchange(position, ours.end), ours.begin}, entry, column, line_end);
        text += theirs.of(output_->file());
      }
    }
    for (const CatalogueEntry& child : entry.children) {
      text += fresh.text({std::exchange(position, child.value.end), child.value.begin}, entry,
                         column, line_end);
      text += value_for(child, key + '\n' + child.key, child.column + column - entry.column, fresh);
    }
    return text + fresh.text({position, entry.value.end}, entry, column, line_end);
  }

  // None if nothing is left of the output's entry.
  std::optional<std::string> merged_entry(const CatalogueEntry& theirs, const std::string& key,
                                          const Version& fresh) const {
    const std::string_view file = output_->file();
    const CatalogueEntry* ours = fresh.find(key);
    const auto with = [&](Range part, const std::string& text) {
      // After a block of text, a comment would be read as its last words. It goes above.
      const std::string_view comment =
          without_white_edges(file, {part.end, theirs.bytes.end}).of(file);
      if (comment.starts_with('#') && is_one_of('\n', text) && part == theirs.value) {
        return fmt::format("{}{}{}{}{}", comment, output_->catalogue().line_end,
                           std::string(theirs.column, ' '),
                           Range{theirs.bytes.begin, part.begin}.of(file), text);
      }
      return fmt::format("{}{}{}", Range{theirs.bytes.begin, part.begin}.of(file), text,
                         Range{part.end, theirs.bytes.end}.of(file));
    };
    const auto plan = plans_.find(key);
    if (!ours && !is_foreign(theirs)) return std::nullopt;
    if (output_->find(key) != &theirs || (plan != plans_.end() && plan->second.kept == &theirs) ||
        (!ours && theirs.children.empty()))
      return std::string(theirs.bytes.of(file));
    if (!theirs.children.empty() && (!ours || !ours->children.empty()))
      return with(span_of(theirs),
                  merged_members(ours ? *ours : CatalogueEntry(), theirs, key + '\n', fresh));
    // The start tag of an XLIFF unit says whether its translation is approved.
    if (!theirs.original.empty() && !is_empty(theirs) && !ours->original.empty()) {
      return with(
          {theirs.head.begin, theirs.value.end},
          std::string(ours->head.of(fresh.file())) + value_for(*ours, key, theirs.column, fresh));
    }
    // An empty entry may lack what goes around a value, as <string name="a"/> does.
    return is_empty(theirs) && theirs.children.empty() && theirs.value == theirs.bytes
               ? new_entry(*ours, key, theirs.column, fresh)
               : with(theirs.value, value_for(*ours, key, theirs.column, fresh));
  }

  std::string new_entry(const CatalogueEntry& ours, const std::string& key, std::size_t column,
                        const Version& fresh) const {
    const std::string_view line_end = output_->catalogue().line_end;
    return fresh.text({ours.bytes.begin, ours.value.begin}, ours, column, line_end) +
           value_for(ours, key, column, fresh) +
           fresh.text({ours.value.end, ours.bytes.end}, ours, column, line_end);
  }

  // What takes the place of the output's entries in one group, from the first to the last.
  std::string merged_members(const CatalogueEntry& ours, const CatalogueEntry& theirs,
                             const std::string& path, const Version& fresh) const {
    const Catalogue& output = output_->catalogue();
    const CatalogueEntry& first = theirs.children.front();
    std::string usual_gap = output.gap_before(first.bytes.begin);
    if (usual_gap == " ") usual_gap = std::string(output.line_end).append(first.column, ' ');
    std::map<const CatalogueEntry*, std::vector<const CatalogueEntry*>>
        after;  // null for the front
    const CatalogueEntry* previous = nullptr;
    for (const CatalogueEntry& child : ours.children) {
      const CatalogueEntry* same = output_->find(path + child.key);
      same ? void(previous = same) : after[previous].push_back(&child);
    }

    std::string text;
    // `gap` is what stood before the entry. If the entry goes, any comments in it stay.
    const auto add = [&](std::string_view gap, const std::optional<std::string>& entry) {
      const std::size_t begin = skip_over(gap, 0, " \t\r\n,");
      if (!entry)
        gap = begin == gap.size() ? "" : gap.substr(0, gap.find_last_not_of(kWhiteSpace) + 1);
      text.append(text.empty() ? gap.substr(std::min(begin, gap.size())) : gap)
          .append(entry.value_or(""));
    };
    const auto add_new_after = [&](const CatalogueEntry* member) {
      for (const CatalogueEntry* child : after[member]) {
        const std::size_t above =
            child == ours.children.data() ? child->bytes.begin : child[-1].bytes.end;
        const bool is_set_off =
            std::ranges::count(Range{above, child->bytes.begin}.of(fresh.file()), '\n') > 1;
        add(fmt::format("{}{}{}", output.separator, is_set_off ? output.line_end : "", usual_gap),
            new_entry(*child, path + child->key, first.column, fresh));
      }
    };
    add_new_after(nullptr);
    for (const CatalogueEntry& child : theirs.children) {
      add(&child == &first
              ? std::string(output.separator) + usual_gap
              : std::string(Range{(&child)[-1].bytes.end, child.bytes.begin}.of(output.source)),
          merged_entry(child, path + child.key, fresh));
      add_new_after(&child);
    }
    return text;
  }

  MergeInput input_;
  Rendering rendering_;
  Written unchanged_;
  Version template_;
  Entries entries_;
  std::optional<Version> output_;
  std::map<std::string, Plan> plans_;          // by key
  std::multimap<std::uint64_t, Loose> loose_;  // by the hash of its old source
  std::set<std::string> replaced_;
  // Entries that keep some of a person's texts, and the output's bytes for their items.
  std::map<std::string, std::map<std::size_t, Range>> reused_;
  std::set<const CatalogueEntry*> removed_;  // leaves of the output
};

}  // namespace

std::unique_ptr<Merge> merge_catalogue(MergeInput input) {
  return std::make_unique<CatalogueMerge>(std::move(input));
}

bool catalogue_is_edited(const MergeInput& input) {
  const Version output(input, *input.output);
  std::set<std::pair<std::uint64_t, std::uint64_t>> written;
  for (const Block& block : input.blocks) {
    if (!block.segments.empty() && !block.lines.empty())
      written.emplace(block.segments.front(), block.lines.front().hash);
  }
  return std::ranges::any_of(output.leaves, [&](const Version::Leaf& leaf) {
    return !written.contains({stable_hash(leaf.key), stable_hash(said_in(*leaf.entry))});
  });
}

}  // namespace regard
