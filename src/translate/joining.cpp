#include "translate/joining.h"

#include <algorithm>

#include "base/unicode.h"

namespace regard {
namespace {

// A term that stands alone takes the case that it was written in.
std::string term_as_written(const Literal& term, std::string_view written) {
  if (has_upper(term.text) || !has_upper(written)) return term.text;
  return has_lower(written) ? capitalised(term.text) : upper_cased(term.text);
}

// A letter, a digit or a mark that takes a space on this side when another sentence meets it.
bool wants_space(CodePoint c, std::u32string_view clinging_marks) {
  return c && !c.space() && !c.unspaced() && !c.among(clinging_marks);
}

class Joiner {
 public:
  explicit Joiner(const Passage& passage) : passage_(passage), literal_(passage.literals.begin()) {}

  void copy_up_to(std::size_t end) {
    for (; literal_ != passage_.literals.end() && literal_->range.end <= end; ++literal_) {
      if (literal_->range.begin < position_) continue;  // it was in the last part
      copy_text_up_to(literal_->range.begin);
      space_out(literal_->text);
      if (literal_->kind == Literal::Kind::kept) {
        joined_.kept.push_back(Range{0, literal_->text.size()}.shifted(joined_.text.size()));
      }
      append(literal_->kind == Literal::Kind::term
                 ? term_as_written(*literal_, literal_->range.of(passage_.text))
                 : literal_->text);
      position_ = literal_->range.end;
    }
    copy_text_up_to(end);
  }

  void add(Range range, Translation part) {
    // A stop such as 。 has its own room after it.
    const CodePoint last = code_point_before(joined_.text, joined_.text.size());
    const Range gap{position_, range.begin};
    if (last.unspaced() && last.punctuation() && !part.passes.empty() &&
        gap.of(passage_.text) == " " && passage_.slice(gap).literals.empty())
      position_ = range.begin;
    copy_up_to(range.begin);
    space_out(part.text);
    const std::size_t offset = joined_.text.size();
    for (const Range kept : part.kept) joined_.kept.push_back(kept.shifted(offset));
    for (Pass& pass : part.passes) {
      for (Range& token : pass.attention.source) token = token.shifted(range.begin);
      for (Range& token : pass.attention.target) token = token.shifted(offset);
      pass.source = pass.source.shifted(range.begin);
      pass.translation = pass.translation.shifted(offset);
      joined_.passes.push_back(std::move(pass));
    }
    for (Warning& warning : part.warnings) joined_.warnings.push_back(std::move(warning));

    std::vector<std::string>& others = joined_.alternatives;
    while (others.size() < part.alternatives.size()) others.push_back(joined_.text);
    for (std::size_t i = 0; i < others.size(); ++i) {
      others[i] += i < part.alternatives.size() ? part.alternatives[i] : part.text;
    }
    joined_.text += part.text;
    // What needed no translating says nothing of how sure the rest is.
    const double bytes =
        part.passes.empty() && part.confidence == 1 ? 0 : static_cast<double>(range.size());
    weighted_confidence_ += static_cast<double>(part.confidence) * bytes;
    translated_bytes_ += bytes;
    position_ = range.end;
  }

  Translation finish() {
    copy_up_to(passage_.text.size());
    if (translated_bytes_ > 0) {
      joined_.confidence = static_cast<float>(weighted_confidence_ / translated_bytes_);
    }
    return std::move(joined_);
  }

 private:
  void copy_text_up_to(std::size_t end) {
    const std::string_view text = Range{position_, end}.of(passage_.text);
    space_out(text);
    append(text);
    position_ = end;
  }

  // What a script without spaces ran together needs a space in a script that has them.
  void space_out(std::string_view next) {
    const bool ran_together = code_point_before(passage_.text, position_).unspaced() ||
                              code_point_at(passage_.text, position_).unspaced();
    if (ran_together &&
        wants_space(code_point_before(joined_.text, joined_.text.size()), U"([“‘*_") &&
        wants_space(code_point_at(next, 0), U")]”’.,;:!?*_"))
      append(" ");
  }

  void append(std::string_view text) {
    joined_.text += text;
    for (std::string& other : joined_.alternatives) other += text;
  }

  const Passage& passage_;
  std::vector<Literal>::const_iterator literal_;
  std::size_t position_ = 0;  // in the passage
  Translation joined_;
  double weighted_confidence_ = 0;
  double translated_bytes_ = 0;
};

}  // namespace

Translation join_parts(const Passage& passage, std::span<const Range> ranges,
                       std::vector<Translation> parts) {
  Joiner joiner(passage);
  for (std::size_t i = 0; i < parts.size(); ++i) joiner.add(ranges[i], std::move(parts[i]));
  return joiner.finish();
}

void add_alternative(Translation& translation, const std::string& text, int most) {
  std::vector<std::string>& others = translation.alternatives;
  if (std::ssize(others) < most && text != translation.text &&
      std::ranges::count(others, text) == 0) {
    others.push_back(text);
  }
}

}  // namespace regard
