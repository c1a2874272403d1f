// Subtitles. A sentence that runs over cues is one segment, with the timings as its breaks.
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/ascii.h"
#include "base/unicode.h"
#include "formats/html/tags.h"
#include "formats/splice/splicer.h"
#include "formats/subtitles/cues.h"
#include "text/language.h"
#include "text/patterns.h"
#include "text/split/sentences.h"

namespace regard {
namespace {

// The usual limit in subtitling guides.
constexpr std::size_t kReadableLine = 42;
// Captions without punctuation never end a sentence, so a segment stops here.
constexpr std::size_t kLongestSpeech = 300;
// Seconds of silence that end a sentence. The longer applies if the next word is in lower case.
constexpr double kPause = 3;
constexpr double kLongPause = 10;
// Without punctuation, a shorter cue is taken for a whole utterance.
constexpr std::size_t kShortestFullCue = 24;
// Characters a second. Guides for adults' subtitles allow between 17 and this.
constexpr double kFastestReading = 20;

// SubRip has no escapes, so an invisible joiner spoils any tag, {\position} code or --> arrow.
std::string defuse_srt(std::string_view word) {
  std::string text = replace_characters(defuse_tags(word), "{", {"{\u2060"});
  RE2::GlobalReplace(&text, "->", "-\u2060>");
  return text;
}
constexpr Syntax kSrtText{defuse_srt, true, kReadableLine};
constexpr Syntax kVttText{escape_markup, true, kReadableLine};

// In rolling captions each cue repeats the line before, so their lines cannot be wrapped anew.
constexpr Syntax kRollingSrtText{defuse_srt, true};
constexpr Syntax kRollingVttText{escape_markup, true};

// One line of a cue. Tags that wrap the whole of it stay in place, outside `body`.
struct CueLine {
  std::vector<Piece> body;  // tags, and the text between them as single words
  std::string voice;        // the wrapping tags that can tell speakers apart
  std::string text;
  std::size_t cue;
};

// The tag, {\position} code or <00:01.500> time stamp at `position`, if there is one.
std::optional<Piece> read_cue_markup(std::string_view line, std::size_t position) {
  if (const std::optional<Tag> tag = read_cue_tag(line, position)) {
    return Piece{tag->is_end ? Role::close : Role::open, tag->bytes, tag->name, Role::mark};
  }
  // Override codes turn a style on, as in {\b1\i1}, and off, as in {\b0\i0} or {\r}.
  static const RE2 on(R"(\{(?:\\(?:[ibus]1|1?c&H\w+&?))+\})");
  static const RE2 off(R"(\{(?:\\(?:[ibus]0|1?c|r))+\})");
  for (const auto& [pattern, role] : {std::pair(&on, Role::open), std::pair(&off, Role::close)}) {
    if (const std::size_t size = match_length(*pattern, line.substr(position)))
      return Piece{role, {position, position + size}, "style", Role::mark};
  }
  static const RE2 mark(R"(\{\\[^{}]*\}|<\d[^<>]*>)");
  const std::size_t size = match_length(mark, line.substr(position));
  if (size == 0) return std::nullopt;
  return Piece{Role::mark, {position, position + size}};
}

std::vector<Piece> split_at_tags(std::string_view file, Range bytes) {
  const std::string_view line = file.substr(0, bytes.end);
  std::vector<Piece> pieces;
  bool in_colour = false;
  const auto add_text_until = [&](std::size_t end) {
    if (end == bytes.begin) return;
    const bool is_blank = without_white_edges(file, {bytes.begin, end}).empty();
    pieces.push_back({is_blank ? Role::space : Role::word, {bytes.begin, end}});
  };
  for (std::size_t at = bytes.begin; (at = line.find_first_of("<{", at)) != kNowhere; ++at) {
    if (std::optional<Piece> tag = read_cue_markup(line, at)) {
      // A second colour puts the usual one back.
      const bool is_colour = tag->text == "style" && tag->bytes.of(file).find("c&H") != kNowhere;
      if (is_colour && in_colour) tag->role = Role::close;
      in_colour = tag->role == Role::open && (is_colour || in_colour);
      add_text_until(at);
      bytes.begin = tag->bytes.end;
      at = bytes.begin - 1;
      pieces.push_back(std::move(*tag));
    }
  }
  add_text_until(bytes.end);
  return pieces;
}

CueLine read_cue_line(std::string_view file, Range bytes, std::size_t cue) {
  const std::vector<Piece> pieces = split_at_tags(file, bytes);
  CueLine line{{}, {}, {}, cue};
  std::size_t first = pieces.size();
  std::size_t last = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].role == Role::word) std::tie(first, last) = std::pair(std::min(first, i), i);
    if (pieces[i].role <= Role::space) line.text += pieces[i].bytes.of(file);
  }
  if (first > last || pieces.empty()) return line;

  // The body grows to take in both tags of any pair that has one among the words.
  const Range words{first, last + 1};
  std::vector<std::size_t> opens;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].role == Role::open) opens.push_back(i);
    if (pieces[i].role != Role::close || opens.empty()) continue;
    if (words.contains({i, i + 1}) || words.contains({opens.back(), opens.back() + 1})) {
      first = std::min(first, opens.back());
      last = std::max(last, i);
    }
    opens.pop_back();
  }
  for (const Piece& piece : std::span(pieces).first(first)) {
    if (piece.role == Role::open && !is_listed(piece.text, "i b u style"))
      line.voice += piece.bytes.of(file);
  }
  line.body.assign(pieces.begin() + first, pieces.begin() + last + 1);
  line.body.front().bytes.begin = skip_over(file, line.body.front().bytes.begin, kBlanks);
  Range& end = line.body.back().bytes;
  end.end = without_white_edges(file, end).end;
  line.text = std::string(without_white_edges(line.text, {0, line.text.size()}).of(line.text));
  return line;
}

// The dash, chevrons or name with which someone starts to speak. Group 1 is the dash or chevrons,
// and group 2 the name.
const RE2& speaker_pattern() {
  static const RE2 pattern(
      R"(^(\s*(?:[-–—]+|>>+|(?:&gt;){2,})?\s*)(\p{Lu}[\pL\d'.-]*(?: [\p{Lu}\d][\pL\d'.-]*){0,2}(?: \([^()]*\))?:(?:\s|$))?)");
  return pattern;
}

// What a viewer reads of a line.
std::string shown_text(std::string_view line) {
  return read_cue_line(line, {0, line.size()}, 0).text;
}

// The last line of text in what has been written, which ends in the timing of the next cue.
std::string last_line_written(std::string_view output, bool is_vtt) {
  constexpr std::size_t kReach = 4000;
  output.remove_prefix(output.size() - std::min(output.size(), kReach));
  const std::vector<Range> lines = find_lines(output);
  auto line = lines.rbegin();
  for (int timings = 0; line != lines.rend(); ++line) {
    if (read_timing(line->of(output)) && ++timings == 2) break;
  }
  if (line == lines.rend()) return "";
  const std::string tail = (is_vtt ? "WEBVTT\n\n" : "") + std::string(output.substr(line->begin));
  const Cue cue = (is_vtt ? find_vtt_cues : find_srt_cues)(tail).front();
  return cue.lines.empty() ? "" : std::string(cue.lines.back().of(tail));
}

class SubtitleReader {
 public:
  SubtitleReader(SplicedDocument& document, std::vector<Cue> cues, bool is_vtt,
                 const Languages& languages)
      : document_(document),
        file_(document.bytes()),
        cues_(std::move(cues)),
        is_vtt_(is_vtt),
        languages_(languages) {
    take_repeated_lines();
    std::size_t stops = 0;
    for (std::size_t i = 0; i < cues_.size(); ++i) {
      for (const Range bytes : cues_[i].lines) {
        CueLine line = read_cue_line(file_, bytes, i);
        if (line.body.empty()) continue;
        std::string name;
        has_match(line.text, speaker_pattern(), nullptr, &name);
        ++name_counts_[name.substr(0, name.find(':'))];
        lines_.push_back(std::move(line));
      }
      stops += !lines_.empty() && ends_with_stop(lines_.back().text) ? 1 : 0;
    }
    is_punctuated_ = 4 * stops >= cues_.size() && repeats_.empty();
  }

  void read() {
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      const CueLine& line = lines_[i];
      if (i > 0 && continues(lines_[i - 1], line)) {
        const Range gap{lines_[i - 1].body.back().bytes.end, line.body.front().bytes.begin};
        const bool is_blank = without_white_edges(file_, gap).empty();
        const Role in_cue = is_blank ? Role::space : Role::divider;
        pieces_.add(lines_[i - 1].cue == line.cue ? in_cue : Role::cue_break, gap);
      } else {
        document_.add_segments(pieces_, syntax());
        speech_size_ = 0;
      }
      if (!line.voice.empty()) voice_ = line.voice;
      add_body(line);
      speech_size_ += line.text.size();
    }
    document_.add_segments(pieces_, syntax());
    std::size_t count = 0;
    for (const Range line : repeats_) {
      while (count < document_.segments().size() &&
             document_.skeleton(count).bytes.begin < line.begin)
        ++count;
      repeat_translation(line, count);
    }
  }

 private:
  const Syntax& syntax() const {
    if (repeats_.empty()) return is_vtt_ ? kVttText : kSrtText;
    return is_vtt_ ? kRollingVttText : kRollingSrtText;
  }

  // If most cues start with the last line of the one before, those lines are not speech.
  void take_repeated_lines() {
    std::vector<std::size_t> rolling;
    bool some_go_on = false;
    for (std::size_t i = 1; i < cues_.size(); ++i) {
      if (cues_[i].lines.empty() || cues_[i - 1].lines.empty() ||
          shown_text(cues_[i].lines.front().of(file_)) !=
              shown_text(cues_[i - 1].lines.back().of(file_))) {
        continue;
      }
      rolling.push_back(i);
      some_go_on = some_go_on || cues_[i].lines.size() > 1;
    }
    if (!some_go_on || 2 * rolling.size() < cues_.size()) return;
    for (const std::size_t i : rolling) {
      repeats_.push_back(cues_[i].lines.front());
      cues_[i].lines.erase(cues_[i].lines.begin());
    }
  }

  // `count` segments start before the line.
  void repeat_translation(Range line, std::size_t count) {
    document_.add_edit(line, [count, is_vtt = is_vtt_,
                              source = std::string(line.of(file_))](Splice& splice) {
      if (count > 0)
        splice.parts_of(count - 1);  // so that an update redoes the line with its speech
      const std::string text = last_line_written(splice.output(), is_vtt);
      const std::string shown = shown_text(text);
      const bool has_tags = source.find_first_of("<{") != kNowhere;
      splice.write(shown.empty() || shown == shown_text(source) ? source : has_tags ? text : shown);
    });
  }

  // The bytes at the start of a line that say who speaks. A word before a colon is a name if it is
  // in capitals, or starts another line too.
  std::size_t speaker_size(std::string_view text) const {
    std::string dash;
    std::string label;
    has_match(text, speaker_pattern(), &dash, &label);
    const std::string name = label.substr(0, label.find(':'));
    const auto count = name_counts_.find(name);
    const bool is_name = !has_lower(name.substr(0, name.find('('))) ||
                         (count != name_counts_.end() && count->second > 1);
    const bool is_minus = dash.ends_with('-') && is_ascii_digit(byte_at(text, dash.size()));
    return is_minus ? 0 : dash.size() + (is_name ? label.size() : 0);
  }

  static bool is_sound(std::string_view text) {
    return text.starts_with('(') && text.ends_with(')');
  }

  bool continues(const CueLine& before, const CueLine& line) const {
    if (speaker_size(line.text) > 0 || (!line.voice.empty() && line.voice != voice_) ||
        is_sound(before.text) || is_sound(line.text)) {
      return false;
    }
    if (before.cue == line.cue) return true;
    static const RE2 trails_off(R"((?:\.\.\.|…|[\s-]-|[–—])$)");
    if (line.cue > before.cue + (repeats_.empty() ? 1 : 2) || speech_size_ > kLongestSpeech ||
        has_match(before.text, trails_off) ||
        ends_sentence(before.text, line.text, languages_.from)) {
      return false;
    }
    const double silence = cues_[line.cue].start - cues_[before.cue].end;
    if (starts_in_lower_case(line.text))
      return silence < kLongPause && (is_punctuated_ || is_unfinished(before));
    return silence < kPause && (is_punctuated_ || before.text.ends_with(',')) &&
           (ends_with_letter(before.text) || !is_one_of(before.text.back(), "-:"));
  }

  // In a file with no stops: the cue is full, or ends in a word that leads on to another.
  bool is_unfinished(const CueLine& line) const {
    const LanguageRules& rules = LanguageRules::of(languages_.from);
    const std::string last = lower_cased(word_before(line.text, line.text.size()).of(line.text));
    return !repeats_.empty() || cues_[line.cue].lines.size() > 1 ||
           line.text.size() >= kShortestFullCue || line.text.ends_with(',') ||
           rules.minor_words.has(last) || rules.determiners.has(last);
  }

  void add_body(const CueLine& line) {
    bool is_first = true;
    for (const Piece& piece : line.body) {
      if (piece.role > Role::space) {
        pieces_.add(piece);
        continue;
      }
      Range text = piece.bytes;
      if (piece.role == Role::word && std::exchange(is_first, false)) {
        const std::size_t speaker = speaker_size(text.of(file_));
        if (speaker > 0 && speaker_size(line.text) > 0) {
          pieces_.add_boundary();
          text.begin += speaker;
        }
      }
      add_text(text, is_sound(line.text));
    }
  }

  // The brackets of a sound and the notes of a song stay where they are.
  void add_text(Range bytes, bool is_in_parentheses) {
    static const RE2 marks(R"(([\[\]♪♫♬]))");
    static const RE2 marks_and_parentheses(R"(([\[\]♪♫♬()]))");
    while (true) {
      re2::StringPiece mark;
      const bool found =
          has_match(bytes.of(file_), is_in_parentheses ? marks_and_parentheses : marks, &mark);
      const Range text{bytes.begin,
                       found ? static_cast<std::size_t>(mark.data() - file_.data()) : bytes.end};
      if (is_vtt_) {
        add_text_with_references(pieces_, file_, text);
      } else {
        pieces_.add_text(file_, text);
      }
      if (!found) return;
      pieces_.add_boundary();
      bytes.begin = text.end + mark.size();
    }
  }

  SplicedDocument& document_;
  std::string_view file_;
  std::vector<Cue> cues_;
  bool is_vtt_;
  const Languages& languages_;
  std::vector<CueLine> lines_;
  std::vector<Range> repeats_;  // lines of rolling captions
  std::map<std::string, int> name_counts_;
  bool is_punctuated_ = false;  // then a cue with no stop is an unfinished sentence
  Pieces pieces_;
  std::string voice_;
  std::size_t speech_size_ = 0;
};

class SubtitleDocument final : public SplicedDocument {
 public:
  SubtitleDocument(std::string content, bool is_vtt, const Languages& languages)
      : SplicedDocument(std::move(content)), find_cues_(is_vtt ? find_vtt_cues : find_srt_cues) {
    SubtitleReader(*this, find_cues_(bytes()), is_vtt, languages).read();
  }

  // Reports the cues that translation has made too fast to read.
  Written write_with_edits(std::span<const Translation> translations) const override {
    Written written = SplicedDocument::write_with_edits(translations);
    const std::vector<Cue> before = find_cues_(bytes());
    const std::vector<Cue> after = find_cues_(written.content);
    for (std::size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
      const double speed = reading_speed(written.content, after, i);
      if (speed <= std::max(kFastestReading, reading_speed(bytes(), before, i))) continue;
      written.warnings.push_back(
          {line_at(before[i].lines.front().begin),
           {"too-fast", fmt::format("this cue has {:.0f} characters a second, and {} can be read",
                                    std::ceil(speed), kFastestReading)}});
    }
    return written;
  }

 private:
  // A line that the cue before had too has been read already.
  static double reading_speed(std::string_view file, std::span<const Cue> cues, std::size_t index) {
    const bool has_earlier = index > 0 && !cues[index - 1].lines.empty();
    const std::string earlier =
        has_earlier ? shown_text(cues[index - 1].lines.back().of(file)) : "";
    double characters = 0;
    for (const Range line : cues[index].lines) {
      const std::string text = shown_text(line.of(file));
      characters += text == earlier ? 0 : static_cast<double>(count_characters(text));
    }
    const double seconds = cues[index].end - cues[index].start;
    return seconds > 0 ? characters / seconds : 0;
  }

  std::vector<Cue> (*find_cues_)(std::string_view);
};

}  // namespace

std::unique_ptr<Document> read_srt(std::string content, const ReadOptions& options) {
  return std::make_unique<SubtitleDocument>(std::move(content), /*is_vtt=*/false,
                                            options.languages);
}

std::unique_ptr<Document> read_vtt(std::string content, const ReadOptions& options) {
  auto document =
      std::make_unique<SubtitleDocument>(std::move(content), /*is_vtt=*/true, options.languages);
  const std::string_view file = document->bytes();
  static const RE2 header_language(R"((?i)^(?:[^\r\n]+(?:\r\n|\r|\n))+?lang(?:uage)?: *([\w-]+))");
  if (re2::StringPiece code; has_match(file.substr(0, file.find("-->")), header_language, &code)) {
    document->replace(range_in(file, code), options.languages.to);
  }
  return document;
}

}  // namespace regard
