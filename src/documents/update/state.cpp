#include "documents/update/state.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/ascii.h"

namespace regard {
namespace {

using Records = std::map<std::string, std::vector<Record>>;

constexpr std::string_view kVersionLine = "regard-state 1";

// A field has no space, and is never empty.
std::string as_field(std::string_view text) {
  std::string field = text.empty() ? "-" : "";
  for (const unsigned char byte : text) {
    const bool plain = byte > ' ' && byte != '%' && text != "-";
    field += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return field;
}

std::string as_field(const Digest& digest) {
  return fmt::format("{:x}:{:x}", digest.hash, digest.sketch);
}

// A blank line stands where the source has one, so that git merges this file as it does that one.
std::string record_text(const std::string& name, const Record& record) {
  std::string text = fmt::format("\n{} {} {} {} {} {} {}\n\n", record.in_mirror ? "mirror" : "file",
                                 as_field(name), as_field(record.source), record.kind,
                                 as_field(record.languages.from), as_field(record.languages.to),
                                 as_field(record.settings));
  for (const Block& block : record.blocks) {
    text += fmt::format("{}{} {} {} {}", block.line_ends > 1 ? "\n" : "",
                        block.joined < 0   ? "above"
                        : block.joined > 0 ? "below"
                        : block.corrected  ? "person"
                                           : "model",
                        as_field(block.source), block.source_lines, block.line_ends);
    for (const std::uint64_t segment : block.segments) text += fmt::format(" {:x}", segment);
    for (const std::uint64_t sentence : block.sentences) text += fmt::format(" .{:x}", sentence);
    for (const Digest& line : block.lines) (text += ' ') += as_field(line);
    text += '\n';
  }
  if (record.replaces != 0) text += fmt::format("replaces {:x}\n", record.replaces);
  // With the name, git cannot take two new records' last lines for one.
  return text + fmt::format("end {}\n", as_field(name));
}

class Fields {
 public:
  explicit Fields(std::string_view line) : rest_(line) {}

  bool done() const { return rest_.empty(); }
  bool next_is_digest() const { return rest_.find(':') < rest_.find(' '); }

  bool take(char mark) {
    const bool found = rest_.starts_with(mark);
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }

  std::string_view word(char separator = ' ') {
    const std::string_view word = rest_.substr(0, rest_.find(separator));
    if (word.empty()) fail("a field is missing");
    rest_.remove_prefix(std::min(word.size() + 1, rest_.size()));
    return word;
  }

  std::string text() {
    const std::string_view field = word();
    std::string text;
    for (std::size_t i = 0; i < field.size() && field != "-"; ++i) {
      text += field[i] == '%' ? static_cast<char>(number_in(field.substr(i + 1, 2), 16)) : field[i];
      i += field[i] == '%' ? 2 : 0;
    }
    return text;
  }

  std::uint64_t number(int base) { return number_in(word(), base); }
  Digest digest() { return {number_in(word(':'), 16), number(16)}; }

 private:
  static std::uint64_t number_in(std::string_view digits, int base) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
    if (error != std::errc() || end != digits.end()) fail("a number was expected");
    return number;
  }

  std::string_view rest_;
};

Block read_block(Fields& fields, std::string_view kind) {
  Block block{fields.digest(), fields.number(10), fields.number(10), kind != "model"};
  block.joined = kind == "above" ? -1 : kind == "below" ? 1 : 0;
  while (!fields.done() && !fields.next_is_digest())
    (fields.take('.') ? block.sentences : block.segments).push_back(fields.number(16));
  while (!fields.done()) block.lines.push_back(fields.digest());
  return block;
}

// A record counts only once its last line is read, so one that a stop cut short is left out. The
// marks of a git conflict are skipped, which keeps both sides: the output tells which one is true.
Records parse_state(std::string_view text) {
  Records records;
  std::string name;
  std::optional<Record> open;
  std::string fault;  // in the open record
  int number = 0;
  for (const Range range : find_lines(text)) {
    ++number;
    const std::string_view line = without_white_edges(text, range).of(text);
    if (line.empty() || is_one_of(line.front(), "<=>|")) continue;
    if (line.starts_with("regard-state ") && line != kVersionLine) {
      fail("it is of another version than 1; upgrade regard");
    }
    const bool is_last = line.starts_with("end ");
    if (is_last && !fault.empty()) fail("{}; restore the file, or delete it", fault);
    if (is_last && open) records[name].push_back(*std::exchange(open, std::nullopt));
    if (is_last || line == kVersionLine) continue;
    try {
      Fields fields(line);
      const std::string_view kind = fields.word();
      if (is_listed(kind, "file mirror")) {
        fault.clear();
        name = fields.text();
        open = Record{fields.text(),
                      fields.text(),
                      {fields.text(), fields.text()},
                      fields.text(),
                      kind == "mirror"};
      } else if (is_listed(kind, "model person above below") && open) {
        open->blocks.push_back(read_block(fields, kind));
      } else if (kind == "replaces" && open) {
        open->replaces = fields.number(16);
      } else {
        fail("it is no part of a record");
      }
    } catch (const Error& error) {
      fault = fmt::format("line {}: {}", number, error.what());
    }
  }
  return records;
}

Records read_state(const fs::path& file) {
  std::error_code absent;
  if (fs::is_symlink(file, absent)) fail("{} is a link; replace it with a file", file.string());
  if (!fs::exists(file, absent)) return {};
  const std::string text = read_file(file);
  return with_context(file.string(), [&] { return parse_state(text); });
}

}  // namespace

bool Record::has_corrections() const { return std::ranges::any_of(blocks, &Block::corrected); }

State::State(fs::path file, fs::path folder)
    : file_(std::move(file)), folder_(std::move(folder)), records_(read_state(file_)) {}

void State::announce(const std::string& name, const Record& record, const Access& access) const {
  make_folders(file_.parent_path());
  append_to_file(file_, fmt::format("\n{}\n{}", kVersionLine, record_text(name, record)), access);
}

void State::set(const std::string& name, std::optional<Record> record, const Access& access) {
  access_.narrow_to(access);
  changes_[name] = std::move(record);
}

void State::save() {
  if (changes_.empty()) return;
  make_folders(file_.parent_path());
  const FileLock lock(file_.parent_path());
  records_ = read_state(file_);
  for (auto& [name, record] : std::exchange(changes_, {})) {
    records_[name].clear();
    if (record) records_[name].push_back(std::move(*record));
  }
  std::string text;
  for (const auto& [name, records] : records_) {
    for (const Record& record : records) text += record_text(name, record);
  }
  std::error_code absent;
  if (text.empty()) return static_cast<void>(fs::remove(file_, absent));
  text.insert(0, fmt::format("{}\n", kVersionLine));
  if (!fs::exists(file_, absent) || text != read_file(file_)) write_file(file_, text, access_);
}

}  // namespace regard
