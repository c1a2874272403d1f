#include "documents/part_reader.h"

#include "base/ascii.h"

namespace regard {
namespace {

// No paragraph runs over a blank line. Failing that, a sentence's end is a safe place too.
bool may_cut_after(std::string_view line, std::size_t size) {
  constexpr std::size_t kPart = 256 << 10;
  const std::size_t last = line.find_last_not_of(kWhiteSpace);
  if (last == std::string_view::npos) return size >= kPart;
  return size >= (line[last] == '.' ? 2 * kPart : 4 * kPart);
}

// Programs that saved a byte order mark look for it again, but some formats do not allow one.
std::string_view mark_for(const FormattedInput& origin, bool had_one) {
  return had_one && !origin.format->refuses_byte_order_mark ? kByteOrderMark : "";
}

}  // namespace

PartReader::PartReader(const FormattedInput& origin, std::string encoding, Languages languages)
    : origin_(origin), encoding_(std::move(encoding)), languages_(std::move(languages)) {
  if (origin.format->streaming == Streaming::none) return;
  // Decoding is a thousand times faster than translating: find a bad byte now, not in an hour.
  if (!origin.input.is_standard_input() && origin.input.size()) {
    LineReader trial(origin.input, encoding_);
    while (!trial.read(kMostLines).empty()) {
    }
  }
  lines_.emplace(origin.input, encoding_);
}

std::optional<Part> PartReader::next() {
  if (!lines_) {
    return std::exchange(document_read_, true) ? std::nullopt : std::optional(whole_document());
  }
  const std::size_t before = lines_->lines_read();
  const Format& format = *origin_.format;
  std::string text =
      format.streaming == Streaming::by_line ? lines_->read(kMostLines) : read_paragraphs();
  if (text.empty()) return std::nullopt;
  const std::uint64_t bytes = text.size();
  return Part{&origin_, format.read(std::move(text), languages_), before, bytes,
              mark_for(origin_, before == 0 && lines_->saw_byte_order_mark())};
}

// Line by line, so that the cuts do not depend on how the bytes arrive.
std::string PartReader::read_paragraphs() {
  std::string text;
  for (std::string line; !(line = lines_->read(1)).empty();) {
    text += line;
    if (may_cut_after(line, text.size())) break;
  }
  return text;
}

Part PartReader::whole_document() {
  WholeInput whole = read_whole(origin_, encoding_);
  Part part{&origin_, nullptr, 0, whole.content.size(), whole.byte_order_mark};
  part.document = with_context(origin_.input.name(), [&] {
    return origin_.format->read(std::move(whole.content), languages_, origin_.settings);
  });
  return part;
}

WholeInput read_whole(const FormattedInput& origin, const std::string& encoding) {
  const Input& input = origin.input;
  WholeInput whole;
  std::string& content = whole.content;
  if (origin.format->streaming != Streaming::none) {
    LineReader reader(input, encoding);
    for (std::string lines; !(lines = reader.read(PartReader::kMostLines)).empty();)
      content += lines;
    whole.byte_order_mark = mark_for(origin, reader.saw_byte_order_mark());
    return whole;
  }
  std::uint64_t size = input.size().value_or(0);  // a pipe's is known only as it is read
  ByteReader reader(input);
  for (std::string_view bytes;
       size <= origin.format->most_bytes() && !(bytes = reader.read()).empty();) {
    size = std::max<std::uint64_t>(size, (content += bytes).size());
  }
  with_context(input.name(), [&] {
    check_document_size(size, origin.format->most_bytes());
    if (origin.format->is_binary) return;
    if (encoding.empty()) content = origin.format->without_latin1(std::move(content));
    TextDecoder decoder(encoding.empty() ? origin.format->encoding_of(content) : encoding);
    decoder.decode(std::exchange(content, {}), true, content);
    whole.byte_order_mark = mark_for(origin, decoder.saw_byte_order_mark());
  });
  return whole;
}

}  // namespace regard
