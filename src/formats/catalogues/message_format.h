// Arguments that choose between branches: ICU's {count, plural, one {...} other {...}}, Java's
// {0,choice,1#...|1<...} and MediaWiki's {{PLURAL:$1|...|...}}.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "regard/range.h"

namespace regard {

struct Selector {
  struct Branch : Range {  // without its braces
    bool is_for_one;
  };

  Range bytes;
  std::string argument;
  bool counts;      // the argument is a number
  bool has_number;  // and # stands for it
  std::vector<Branch> branches;
};

class MessageFormatText {
 public:
  // `quotes` says that apostrophes quote, whatever the text shows.
  MessageFormatText(std::string_view text, bool quotes);

  // Apostrophes quote only beside a selector, or if one is doubled, since many catalogues that are
  // not ICU have {name}.
  bool quotes() const { return quotes_; }
  // The end of the 'quoted syntax' that starts at `position`, if any.
  std::optional<std::size_t> skip_quoted(std::size_t position) const;
  // The end of the braces that open at `position`; just past it if they never close.
  std::size_t skip_braces(std::size_t position) const { return ends_[position]; }
  std::optional<Selector> selector_at(std::size_t position) const;

 private:
  bool add_braced_branches(Selector& selector, std::size_t position) const;
  void add_branches_between_bars(Selector& selector, Range text, bool is_wiki) const;

  std::string_view text_;
  bool quotes_;
  std::vector<std::size_t> ends_;  // what skip_braces() gives for each position
};

// A sentence is translated once for each branch. This takes off the start and end that they all
// share, to stand outside the selector as `before` and `after` did, and returns those two.
std::pair<std::string, std::string> take_shared_ends(std::span<std::string> sentences,
                                                     std::string_view before,
                                                     std::string_view after);

}  // namespace regard
