// JSON catalogues are merged by key. The output keeps its own order and spacing, and a new key
// goes after the one that it follows in the source.
#include <algorithm>

#include "base/ascii.h"
#include "documents/update/entries.h"
#include "documents/update/rendering.h"
#include "formats/catalogues/json_tree.h"

namespace regard {
namespace {

// A value that holds no other: a string, a number, an empty list.
struct Leaf {
  std::string key;  // with the keys of the objects around it
  const JsonValue* value;
};

void find_leaves(const JsonValue& value, const std::string& key, std::vector<Leaf>& leaves) {
  if (value.children.empty()) leaves.push_back({key, &value});
  for (const JsonValue& child : value.children) find_leaves(child, key + '\n' + child.key, leaves);
}

std::vector<Leaf> leaves_of(const JsonValue& root) {
  std::vector<Leaf> leaves;
  if (root.opener == '"') leaves.push_back({"", &root});
  for (const JsonValue& child : root.children) find_leaves(child, child.key, leaves);
  return leaves;
}

// With a repeated key, the last one counts, as it does for the programs that read the file.
std::map<std::string_view, const JsonValue*> by_key(const JsonValue& parent) {
  std::map<std::string_view, const JsonValue*> children;
  for (const JsonValue& child : parent.children) children[child.key] = &child;
  return children;
}

class JsonMerge final : public Merge {
 public:
  explicit JsonMerge(MergeInput input)
      : input_(std::move(input)),
        output_(input_.output ? *input_.output : std::string_view()),
        rendering_(input_.format, input_.source, input_.languages),
        source_tree_(read_json_tree(input_.source)),
        entries_(input_, *this) {
    if (input_.output) {
      reading_output([&] {
        parsed_.emplace(input_.format, *input_.output, input_.languages);
        output_tree_ = read_json_tree(output_);
      });
    }
    judge();
  }

  const std::vector<Source>& segments() const override { return rendering_.wanted(); }

  Merged finish(std::span<const Translation> translations) const override {
    const Written fresh = rendering_.write(translations);
    Merged merged{fresh.content, {}};
    if (!leaves_of(output_tree_).empty()) {
      merged.content = std::string(output_).replace(
          output_tree_.bytes.begin, output_tree_.bytes.size(),
          merged_value(&source_tree_, &output_tree_, fresh).value_or("{}"));
    }
    for (const Leaf& leaf : leaves_of(source_tree_)) {
      const Plan& plan = plans_.at(leaf.value);
      merged.blocks.push_back(Entries::block_for(leaf.key, plain_json(source_text(*leaf.value)),
                                                 plain_json(text_for(*leaf.value, fresh)),
                                                 plan.is_persons));
    }
    return merged;
  }

 private:
  // For a leaf of the source: the output's value that it gets, or none for a new translation.
  struct Plan {
    const JsonValue* kept = nullptr;
    bool is_persons = false;
  };
  struct Member {
    std::string text;            // with the white space and comments before it
    std::string_view comment{};  // after its comma
  };
  // A value of the output whose key has gone or changed. Its source may now have another key.
  struct Loose {
    Leaf leaf;
    Entries::Verdict verdict;
    const JsonValue* successor;
  };

  std::string_view source_text(const JsonValue& value) const {
    return value.bytes.of(input_.source);
  }
  std::string_view output_text(const JsonValue& value) const { return value.bytes.of(output_); }

  void judge() {
    const std::vector<Leaf> sources = leaves_of(source_tree_);
    std::map<std::string_view, const JsonValue*> source_of;
    for (const Leaf& leaf : sources) source_of[leaf.key] = leaf.value;
    std::map<std::string, const JsonValue*> kept;
    std::multimap<std::uint64_t, Loose> loose;  // by the hash of its old source
    bool shares_a_key = false;
    for (const Leaf& leaf : leaves_of(output_tree_)) {
      const auto source = source_of.find(leaf.key);
      const JsonValue* value = source == source_of.end() ? nullptr : source->second;
      const std::string text = plain_json(output_text(*leaf.value));
      const std::string original = value ? plain_json(source_text(*value)) : "";
      shares_a_key = shares_a_key || value != nullptr;
      if (value && text != original && is_listed(text, "\"\" null")) continue;
      Entries::Verdict verdict = entries_.judge(
          leaf.key, value ? std::optional<std::string_view>(original) : std::nullopt, text);
      // What a person appended to a list is no translation of what the source has since appended.
      const bool is_element = leaf.value->member_begin == leaf.value->bytes.begin;
      if (value && is_element && verdict.old_source == 0 && !input_.blocks.empty() &&
          input_.removes)
        verdict.fate = Fate::changed;
      edited = edited || verdict.is_persons;
      if (verdict.fate == Fate::kept) {
        plans_[value] = {kept[leaf.key] = leaf.value, verdict.is_persons};
      } else if (verdict.fate != Fate::foreign) {
        loose.emplace(verdict.old_source, Loose{leaf, verdict, value});
        if (!value) remove(*leaf.value);
      }
    }
    if (!shares_a_key && input_.blocks.empty() && edited) {
      fail<OutputError>("it has none of the source's keys");
    }
    check_same_kinds(source_tree_, output_tree_);
    std::set<const JsonValue*> replaced;
    for (const auto& [hash, each] : loose) replaced.insert(each.successor);
    for (const Leaf& leaf : sources) {
      // An earlier member with the same key is read by no program, but must still be written.
      if (const auto same = kept.find(leaf.key); same != kept.end()) {
        keep(*leaf.value, plans_.emplace(leaf.value, Plan{same->second}).first->second);
      } else {
        renew(*leaf.value, replaced.contains(leaf.value), loose);
      }
    }
    for (const auto& [hash, each] : loose) retire(each);
  }

  // Its comments go with it, and may be a person's.
  void remove(const JsonValue& value) {
    removed_.insert(&value);
    if (without_white_edges(output_, value.lead).empty() && value.trail.empty()) return;
    displaced.push_back(
        {0, "an entry with a comment was removed",
         std::string(without_white_edges(output_, {value.lead.begin, value.trail.end}).of(output_)),
         "", false});
  }

  // Keys that a person wrote would have no place in a value of another kind.
  void check_same_kinds(const JsonValue& source, const JsonValue& output) const {
    if (output.children.empty() && (source.children.empty() || !is_foreign(output))) return;
    if (source.opener == output.opener) {
      const auto children = by_key(output);
      for (const JsonValue& child : source.children) {
        const auto other = children.find(child.key);
        if (other != children.end()) check_same_kinds(child, *other->second);
      }
    } else if (!output.bytes.empty() && is_foreign(output)) {
      fail<OutputError>("line {}: this value is of another kind in the source", output.line);
    }
  }

  bool is_foreign(const JsonValue& value) const {
    if (!value.children.empty())
      return std::ranges::any_of(value.children,
                                 [&](const auto& child) { return is_foreign(child); });
    return !removed_.contains(&value) && !value.bytes.empty() &&
           !is_listed(plain_json(output_text(value)), "\"\" null {} []");
  }

  void keep(const JsonValue& value, const Plan& plan) {
    entries_.count(Fate::kept, plan.is_persons, value.line);
    if (!plan.is_persons) return;
    pair_up(rendering_, rendering_.segments_in(value.bytes), *parsed_,
            parsed_->segments_in(plan.kept->bytes), corrections);
  }

  void renew(const JsonValue& value, bool replaces, std::multimap<std::uint64_t, Loose>& loose) {
    const auto moved = loose.lower_bound(stable_hash(plain_json(source_text(value))));
    if (moved != loose.end() && moved->first == stable_hash(plain_json(source_text(value))) &&
        (moved->second.verdict.is_persons || !input_.redo)) {
      differences.push_back({value.line, "moved"});
      keep(value, plans_[&value] = {moved->second.leaf.value, moved->second.verdict.is_persons});
      loose.erase(moved);
      return;
    }
    plans_[&value] = {};
    const std::vector<std::size_t> segments = rendering_.segments_in(value.bytes);
    for (const std::size_t segment : segments) rendering_.want(segment);
    entries_.count(replaces ? Fate::changed : Fate::added, false, value.line,
                   segments.empty() ? 0 : 1);
  }

  void retire(const Loose& loose) {
    if (!loose.successor) entries_.count(Fate::removed, loose.verdict.is_persons, 0);
    if (!loose.verdict.is_persons) return;
    std::string key = loose.leaf.key;
    std::ranges::replace(key, '\n', '.');
    displaced.push_back(
        {loose.verdict.old_source,
         fmt::format("the source of {} {}", key, loose.successor ? "changed" : "was removed"),
         std::string(output_text(*loose.leaf.value)),
         loose.successor ? std::string(source_text(*loose.successor)) : ""});
  }

  std::string_view text_for(const JsonValue& leaf, const Written& fresh) const {
    const JsonValue* kept = plans_.at(&leaf).kept;
    return kept ? output_text(*kept) : part_of(fresh, leaf.bytes);
  }

  // A value that only the source has, in the source's spacing.
  std::string new_value(const JsonValue& source, const Written& fresh) const {
    if (source.children.empty()) return std::string(text_for(source, fresh));
    std::string text;
    std::size_t position = source.bytes.begin;
    for (const JsonValue& child : source.children) {
      text += Range{std::exchange(position, child.bytes.end), child.bytes.begin}.of(input_.source);
      text += new_value(child, fresh);
    }
    return text.append(Range{position, source.bytes.end}.of(input_.source));
  }

  // None if nothing is left of the output's value. `source` is null if the source lacks it.
  std::optional<std::string> merged_value(const JsonValue* source, const JsonValue* output,
                                          const Written& fresh) const {
    if (output->children.empty()) {
      if (source) return new_value(*source, fresh);
      return removed_.contains(output) ? std::nullopt
                                       : std::optional(std::string(output_text(*output)));
    }
    if (source && source->opener != output->opener) return new_value(*source, fresh);
    const std::vector<Member> members = merged_members(source, *output, fresh);
    if (members.empty()) return source ? std::optional(new_value(*source, fresh)) : std::nullopt;
    const JsonValue& last = output->children.back();
    std::string text(1, output->opener);
    bool in_comment = false;
    const auto add = [&](std::string_view next) {
      if (in_comment && !is_one_of(byte_at(next, skip_over(next, 0, kBlanks)), "\r\n"))
        text += line_end_of(output_);
      text += next;
    };
    for (const Member& member : members) {
      add(member.text);
      text.append(&member != &members.back() || last.has_comma ? "," : "").append(member.comment);
      in_comment = !member.comment.empty();
    }
    add(Range{last.trail.end, output->bytes.end}.of(output_));
    return text;
  }

  std::vector<Member> merged_members(const JsonValue* source, const JsonValue& output,
                                     const Written& fresh) const {
    const std::vector<JsonValue>& theirs = output.children;
    const auto margin = [&](const JsonValue& member) {
      const std::size_t begin = output_.find_last_not_of(kWhiteSpace, member.member_begin - 1) + 1;
      return Range{begin, member.member_begin}.of(output_);
    };
    const auto in_output = by_key(output);
    const auto in_source = source ? by_key(*source) : decltype(in_output)();
    std::map<const JsonValue*, std::vector<Member>> after;  // null for the front
    const JsonValue* previous = nullptr;
    for (const JsonValue& child :
         source ? std::span(source->children) : std::span<const JsonValue>()) {
      if (const auto same = in_output.find(child.key); same != in_output.end()) {
        previous = same->second;
        continue;
      }
      after[previous].push_back(
          {fmt::format("{}{}{}", margin(previous ? theirs.back() : theirs.front()),
                       Range{child.member_begin, child.bytes.begin}.of(input_.source),
                       new_value(child, fresh))});
    }
    std::vector<Member> members = after[nullptr];
    for (const JsonValue& child : theirs) {
      const auto same = in_source.find(child.key);
      const bool counts = same != in_source.end() && in_output.at(child.key) == &child;
      if (const auto value = merged_value(counts ? same->second : nullptr, &child, fresh)) {
        const Range before_comma{child.bytes.end, child.trail.begin - (child.has_comma ? 1 : 0)};
        members.push_back(
            {fmt::format("{}{}{}", Range{child.lead.begin, child.bytes.begin}.of(output_), *value,
                         before_comma.of(output_)),
             child.trail.of(output_)});
      }
      std::ranges::move(after[&child], std::back_inserter(members));
    }
    return members;
  }

  MergeInput input_;
  std::string_view output_;
  Rendering rendering_;
  JsonValue source_tree_;
  Entries entries_;
  std::optional<Rendering> parsed_;  // the output
  JsonValue output_tree_;
  std::map<const JsonValue*, Plan> plans_;
  std::set<const JsonValue*> removed_;  // leaves of the output
};

}  // namespace

std::unique_ptr<Merge> merge_json(MergeInput input) {
  return std::make_unique<JsonMerge>(std::move(input));
}

}  // namespace regard
