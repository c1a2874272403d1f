#include "documents/job_writer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

namespace regard {
namespace {

// One JSON object for each segment.
std::string render_json_lines(const Part& part, std::span<const Translation> answers,
                              bool alternatives, bool name_the_file) {
  using Json = nlohmann::ordered_json;
  std::string text;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const Source& source = part.segments()[i];
    const Translation& answer = answers[i];
    Json object;
    if (name_the_file) object["file"] = part.origin->input.name();
    if (part.origin->format->streaming != Streaming::by_line) object["line"] = part.line_of(source);
    object["source"] = source.text;
    object["translation"] = answer.text;
    object["confidence"] = std::round(answer.confidence * 1e4) / 1e4;
    object["origin"] = std::array{"model", "memory", "both"}[static_cast<int>(answer.origin)];
    Json& warnings = object["warnings"] = Json::array();
    for (const auto& [kind, message] : answer.warnings) {
      warnings.push_back(fmt::format("{}: {}", kind, message));
    }
    if (alternatives) object["alternatives"] = answer.alternatives;
    text += object.dump(-1, ' ', false, Json::error_handler_t::replace);
    text += '\n';
  }
  return text;
}

}  // namespace

JobWriter::JobWriter(const Job& job, const Plan& plan, std::string_view fingerprint,
                     Reporter& reporter)
    : job_(job), plan_(plan), reporter_(reporter) {
  std::error_code absent;
  if (is_standard_output(job.output) || fs::is_other(job.output, absent)) return;
  if (!journal_.emplace(job.output, fingerprint).exists()) return;
  resuming_ = plan.options.resume;
  if (!resuming_) {
    reporter.note(fmt::format("starting {} again; --resume would go on from where it was stopped",
                              job.output.string()));
  }
}

std::optional<Translation> JobWriter::recall(const Source& source) {
  if (!resuming_) return std::nullopt;
  std::optional<Translation> answer = journal_->recall(source);
  resuming_ = answer.has_value();
  if (answer) {
    ++recalled_;
  } else if (recalled_ > 0) {
    reporter_.note(fmt::format("resuming {} after {} lines", job_.output.string(), recalled_));
  } else {
    reporter_.note(fmt::format("starting {} again: its input, model or options have changed",
                               job_.output.string()));
  }
  return answer;
}

Output& JobWriter::output() {
  if (!output_)
    output_.emplace(job_.output, reporter_, job_.target ? job_.target->access : Access());
  return *output_;
}

// The part's own format. A line's alternatives follow it after tabs, or on lines of their own if
// the text was typed.
Written JobWriter::render_document(const Part& part, std::vector<Translation> answers) const {
  for (Translation& answer : answers) {
    std::string& text = answer.text;
    if (part.origin->format->streaming != Streaming::by_line) continue;
    const char separator = part.origin->input.text && !in_memory() ? '\n' : '\t';
    if (!plan_.alternatives) answer.alternatives.clear();
    for (const std::string& other : answer.alternatives) (text += separator) += other;
    if (separator != '\n') std::ranges::replace(text, '\n', ' ');  // one line for each line
  }
  return with_context(part.origin->input.name(), [&] {
    if (!part.merge) return part.document->write_with_edits(answers);
    Merged merged = part.merge->finish(answers);
    job_.target->record.blocks = std::move(merged.blocks);
    return Written{std::move(merged.content), {}, std::move(merged.warnings)};
  });
}

std::vector<std::pair<int, Warning>> JobWriter::write(const Part& part,
                                                      std::vector<Translation> answers) {
  Written written =
      plan_.options.jsonl
          ? Written{render_json_lines(part, answers, plan_.alternatives, job_.inputs.size() > 1)}
          : render_document(part, std::move(answers));
  write_bytes(part, std::move(written.content));
  return std::move(written.warnings);
}

void JobWriter::write_bytes(const Part& part, std::string bytes) {
  if (in_memory()) {
    in_memory()->content.append(part.byte_order_mark).append(bytes);
    return;
  }
  if (bytes.empty()) return;
  if (is_file() && !output_ && !plan_.options.jsonl) bytes.insert(0, part.byte_order_mark);
  if (line_open_) bytes.insert(0, "\n");
  line_open_ = !bytes.ends_with('\n');
  written_.add(bytes);
  output().write(bytes);
}

void JobWriter::commit(Updates& updates) {
  if (line_open_ && output().is_terminal()) output().write("\n");
  if (Target* target = job_.target) {
    if (!target->format) target->record.blocks.front().lines = {{written_.value()}};
    updates.commit(*target, [&] { output().commit(); });
  } else {
    output().commit();
  }
  if (journal_) journal_->remove();
}

void JobWriter::abandon(const FormattedInput* input) {
  abandoned_.insert(is_file() ? nullptr : input);
  if (abandoned()) output_.reset();
}

}  // namespace regard
