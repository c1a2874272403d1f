#include "base/breaks.h"

#include <unicode/brkiter.h>
#include <unicode/utext.h>

#include <algorithm>
#include <memory>

#include "base/error.h"
#include "base/unicode.h"

namespace regard {
namespace {

template <icu::BreakIterator* (*create)(const icu::Locale&, UErrorCode&)>
std::vector<std::size_t> boundaries(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  thread_local const std::unique_ptr<icu::BreakIterator> iterator(
      create(icu::Locale::getRoot(), status));
  const icu::LocalUTextPointer bytes(
      utext_openUTF8(nullptr, text.data(), std::ssize(text), &status));
  if (!iterator || U_FAILURE(status)) fail("ICU cannot find where words end");
  iterator->setText(bytes.getAlias(), status);
  std::vector<std::size_t> found;
  for (int at = 0; (at = iterator->next()) != icu::BreakIterator::DONE;) found.push_back(at);
  return found;
}

}  // namespace

std::vector<std::size_t> word_ends(std::string_view text) {
  return boundaries<icu::BreakIterator::createWordInstance>(text);
}

std::vector<std::size_t> unspaced_line_ends(std::string_view text) {
  if (only_ascii(text) || !any_code_point(text, [](CodePoint c) { return c.unspaced(); }))
    return {};
  std::vector<std::size_t> ends;
  std::ranges::set_intersection(boundaries<icu::BreakIterator::createLineInstance>(text),
                                word_ends(text), std::back_inserter(ends));
  std::erase_if(ends, [&](std::size_t at) {
    const CodePoint before = code_point_before(text, at), after = code_point_at(text, at);
    return !after || before.space() || after.space() || !(before.unspaced() || after.unspaced());
  });
  return ends;
}

}  // namespace regard
