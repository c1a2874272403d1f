#include "documents/pipeline.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <map>

#include "base/ascii.h"
#include "base/futures.h"
#include "documents/job_writer.h"
#include "text/language_tag.h"

namespace regard {
namespace {

// An amount of text: it is reached when either number is.
struct Amount {
  std::size_t segments = 0;
  std::size_t bytes = 0;

  void add(const Source& segment) { ++segments, bytes += segment.text.size(); }
  bool reaches(Amount most) const { return segments >= most.segments || bytes >= most.bytes; }
};

// This much is with the translator at once, which keeps its batches full. A kill loses no more.
Amount window_for(int threads) {
  constexpr std::size_t kThreadsServed = 8;
  const std::size_t shares = (threads + kThreadsServed - 1) / kThreadsServed;
  return {shares * PartReader::kMostLines, shares << 20};
}

constexpr std::size_t kMostCommits = 32;
constexpr std::size_t kMostWarningsShown = 10;
constexpr std::string_view kProgressName = "Translating";

// A part that has been read and not yet written or, with no origin, the end of a job.
struct Unwritten {
  std::shared_ptr<JobWriter> writer;
  Part part{};
  std::vector<Translation> answers{};               // of its first segments
  std::vector<std::future<Translation>> futures{};  // one for each segment sent or answered

  bool abandoned() const { return writer->abandoned(part.origin); }
  std::span<const Source> unanswered() const {
    if (!part.origin || abandoned()) return {};
    return std::span(part.segments()).subspan(answers.size());
  }
  std::span<std::future<Translation>> awaited() {
    return std::span(futures).subspan(abandoned() ? futures.size() : answers.size());
  }
  double bytes_a_segment() const {
    return static_cast<double>(part.bytes) / part.segments().size();
  }
};

class Pipeline {
 public:
  Pipeline(const Plan& plan, Updates& updates, const SegmentTranslator& translator,
           Reporter& reporter, const std::stop_token& stop)
      : plan_(plan), updates_(updates), translator_(translator), reporter_(reporter), stop_(stop) {}

  FileSummary run() {
    for (const auto& [path, access] : plan_.folders) {
      make_folders((path / "").parent_path().parent_path());
      make_folder(path, access);
    }
    for (const Copy& copy : plan_.copies) go_on_after([&] { copy_file(copy); });

    for (const Job& job : plan_.jobs) {
      for (const FormattedInput& origin : job.inputs) {
        const std::optional<std::uint64_t> size = origin.input.size();
        total_bytes_ = total_bytes_ && size ? std::optional(*total_bytes_ + *size) : std::nullopt;
      }
    }
    for (const Job& job : plan_.jobs) {
      const auto writer =
          std::make_shared<JobWriter>(job, plan_, translator_.fingerprint, reporter_);
      if (job.target && job.target->format) {
        read_merged(job, writer);
      } else {
        for (const FormattedInput& origin : job.inputs) read(origin, writer);
      }
      add({writer});
    }
    drain();
    reporter_.progress(kProgressName, done_ + 1, done_ + 1, Reporter::Unit::lines);
    sum_up_warnings();
    return summary_;
  }

 private:
  // Runs one file's step. An error is reported and gives false, so that the other files can go on.
  bool go_on_after(const std::function<void()>& step) {
    if (stop_.token().stop_requested()) throw Cancelled();
    try {
      step();
      return true;
    } catch (const FatalError&) {
      throw;
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      reporter_.error(error.what());
      summary_.complete = false;
      return false;
    }
  }

  void copy_file(const Copy& copy) {
    AtomicFile file(copy.to, copy.target->access);
    copy_bytes(copy.from, file);
    updates_.commit(*copy.target, [&] { file.commit(); });
  }

  void read_merged(const Job& job, const std::shared_ptr<JobWriter>& writer) {
    const FormattedInput& origin = job.inputs.front();
    const Merge* merge = nullptr;
    if (!go_on_after([&] { merge = &updates_.merge_of(job); })) return writer->abandon();
    add({writer,
         {&origin, nullptr, 0, origin.input.size().value_or(0), job.target->byte_order_mark,
          merge}});
  }

  void write_or_abandon(JobWriter& writer, const std::function<void()>& step) {
    if (!writer.abandoned() && !go_on_after(step)) writer.abandon();
  }

  void read(const FormattedInput& origin, const std::shared_ptr<JobWriter>& writer) {
    // Whoever writes to a pipe may be waiting for the answers before sending more.
    const bool interactive = !origin.input.size() && !writer->is_file();
    std::optional<PartReader> reader;
    while (!writer->abandoned(&origin)) {
      if (interactive && !(reader && reader->next_has_arrived())) drain();
      std::optional<Part> part;
      const bool good = go_on_after([&] {
        if (!reader) reader.emplace(origin, plan_.options.encoding, translator_.languages);
        part = reader->next();
      });
      if (!good && writer->is_file()) writer->abandon();
      if (!part) return;
      add({writer, std::move(*part)});
    }
  }

  void add(Unwritten next) {
    unwritten_bytes_ += next.part.bytes;
    unanswered_ += next.unanswered().size();
    unwritten_.push_back(std::move(next));
    // Reading stops a few windows ahead of writing.
    while (unanswered_ > window_.segments || unwritten_bytes_ > 4 * window_.bytes ||
           unwritten_.size() > 2 * window_.segments) {
      advance();
    }
  }

  void drain() {
    while (!unwritten_.empty()) advance();
  }

  void advance() {
    fill_window();
    receive_stride();
    write_answered();
  }

  // The segments of many small files go in one call, so that they share the encoder.
  void fill_window() {
    std::vector<Source> sources;
    std::vector<Unwritten*> owners;
    Amount window;
    for (Unwritten& entry : unwritten_) {
      std::size_t sent = entry.awaited().size();
      for (const Source& segment : entry.unanswered()) {
        if (window.reaches(window_)) break;
        if (sent > 0) {
          --sent;
        } else if (std::optional<Translation> recalled = entry.writer->recall(segment)) {
          entry.futures.emplace_back();
          accept(entry, std::move(*recalled));
          continue;
        } else {
          sources.push_back(segment);
          owners.push_back(&entry);
        }
        window.add(segment);
      }
    }
    if (sources.empty()) return;
    auto owner = owners.begin();
    for (auto& future : translator_.submit(std::move(sources), stop_.token())) {
      (*owner++)->futures.push_back(std::move(future));
    }
  }

  void receive_stride() {
    Amount received;
    for (Unwritten& entry : unwritten_) {
      for (std::future<Translation>& future : entry.awaited()) {
        if (received.reaches(stride_)) return show_progress();
        while (!is_ready(future, kProgressInterval)) show_progress();
        received.add(entry.unanswered().front());
        if (go_on_after([&] { receive(entry, future); })) continue;
        entry.writer->abandon(entry.part.origin);
        break;
      }
    }
  }

  void receive(Unwritten& entry, std::future<Translation>& future) {
    const Source& segment = entry.unanswered().front();
    const std::string place =
        fmt::format("{}: line {}", entry.part.origin->input.name(), entry.part.line_of(segment));
    Translation translation = with_context(place, [&] { return future.get(); });
    // These are large, and no output needs them.
    translation.passes = std::vector<Pass>();
    translation.alignment = {};
    if (auto& journal = entry.writer->journal()) journal->add(segment, translation);
    accept(entry, std::move(translation));
  }

  void accept(Unwritten& entry, Translation answer) {
    summary_.flagged += answer.warnings.empty() ? 0 : 1;
    const std::size_t line = entry.part.line_of(entry.unanswered().front());
    for (const Warning& warning : answer.warnings) warn(entry, line, warning);
    entry.answers.push_back(std::move(answer));
    done_bytes_ += entry.bytes_a_segment();
    ++done_;
  }

  void warn(const Unwritten& entry, std::size_t line, const Warning& warning) {
    if (TranslatedDocument* document = entry.writer->in_memory()) {
      document->warnings.emplace_back(line, warning);
    } else if (++warnings_ > kMostWarningsShown) {
      ++unshown_warnings_[warning.kind];
    } else {
      reporter_.note(fmt::format("{}:{}: warning: {} [{}]", entry.part.origin->input.name(), line,
                                 warning.message, warning.kind));
    }
  }

  void write_answered() {
    std::shared_ptr<JobWriter> open;  // the job that has output still to come
    for (; !unwritten_.empty() && unwritten_.front().unanswered().empty(); unwritten_.pop_front()) {
      Unwritten& front = unwritten_.front();
      JobWriter& writer = *front.writer;
      const auto write = [&] {
        for (const auto& [line, warning] : writer.write(front.part, std::move(front.answers))) {
          ++summary_.flagged;
          warn(front, line, warning);
        }
      };
      if (!front.abandoned()) {
        front.part.origin ? write_or_abandon(writer, write) : commit(front.writer);
      }
      open = front.part.origin ? front.writer : nullptr;
      unwritten_bytes_ -= front.part.bytes;
    }
    await_commits(0);
    if (!unwritten_.empty()) open = unwritten_.front().writer;
    if (open && open->is_file()) write_or_abandon(*open, [&] { open->journal()->save(); });
    unanswered_ = 0;
    for (const Unwritten& entry : unwritten_) unanswered_ += entry.unanswered().size();
  }

  // Each file waits for the disk, which serves many at once nearly as fast as one.
  void commit(const std::shared_ptr<JobWriter>& writer) {
    await_commits(kMostCommits - 1);
    const auto when =
        unwritten_.size() > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred;
    commits_.push_back(std::async(when, [this, writer] { writer->commit(updates_); }));
  }

  void await_commits(std::size_t left) {
    for (; commits_.size() > left; commits_.pop_front())
      go_on_after([&] { commits_.front().get(); });
  }

  // Lines are not counted beforehand: their total is estimated from the share of bytes done.
  void show_progress() {
    double lines = done_;
    double bytes = done_bytes_;
    for (Unwritten& entry : unwritten_) {
      for (const std::future<Translation>& future : entry.awaited()) {
        if (is_ready(future)) ++lines, bytes += entry.bytes_a_segment();
      }
    }
    const double total =
        total_bytes_ && bytes > 0 ? std::max(lines + 1, lines * *total_bytes_ / bytes) : 0;
    reporter_.progress(kProgressName, lines, total, Reporter::Unit::lines);
  }

  void sum_up_warnings() const {
    if (unshown_warnings_.empty()) return;
    std::vector<std::string> counts;
    counts.reserve(unshown_warnings_.size());
    for (const auto& [kind, count] : unshown_warnings_) {
      counts.push_back(fmt::format("{} {}", count, kind));
    }
    reporter_.note(
        fmt::format("more warnings: {}; --jsonl lists the model's", fmt::join(counts, ", ")));
  }

  const Plan& plan_;
  Updates& updates_;
  const SegmentTranslator& translator_;
  Reporter& reporter_;
  const Amount window_ = window_for(translator_.threads);
  // After this much has come back, it is written, and the window is filled again.
  const Amount stride_{window_.segments / 8, window_.bytes / 8};
  StopOnExit stop_;  // after an exception, what is still with the translator is not wanted
  FileSummary summary_{plan_.complete};

  std::deque<Unwritten> unwritten_;
  std::uint64_t unwritten_bytes_ = 0;
  std::size_t unanswered_ = 0;  // segments
  std::deque<std::future<void>> commits_;

  std::size_t done_ = 0;  // segments translated or recalled
  double done_bytes_ = 0;
  std::optional<std::uint64_t> total_bytes_ = 0;  // unknown with a pipe
  std::size_t warnings_ = 0;
  std::map<std::string, std::size_t> unshown_warnings_;  // by kind
};

bool needs_model(const Job& job) {
  return !job.target || !job.target->merge || !job.target->merge->segments().empty();
}

// The same on any machine, so paths count only by their last step, and a glossary by its content.
std::string settings_of(const Options& options, const FileOptions& files) {
  const auto name = [](const fs::path& path) {
    return (path / "").parent_path().filename().string();
  };
  std::string text =
      fmt::format("{} {} {} {} {} {} {} {} {} {}", name(options.model), name(options.adapter),
                  options.from.empty() ? "en" : given_language(options.from),
                  options.to.empty() ? "fr" : given_language(options.to),
                  options.formality == Formality::informal, options.precision == Precision::fp32,
                  options.beam, options.raw, options.alternatives, files.jsonl);
  text += files.format + files.encoding + options.prompt;
  for (const std::string& column : files.columns) text += ',' + column;
  for (const std::string& path : options.memory) text += name(path);
  std::error_code absent;
  if (fs::is_regular_file(options.glossary, absent))
    text += with_line_ends(read_file(options.glossary), "\n");
  return fmt::format("{:x}", stable_hash(text));
}

FileSummary run_with(Plan plan, const Options& options,
                     const std::function<const Translator&()>& translator, Reporter& reporter,
                     const std::stop_token& stop) {
  const auto languages = [&, check = plan.options.check]() -> Languages {
    if (check) return {given_language(options.from), given_language(options.to)};
    return {translator().source_language(), translator().target_language()};
  };
  const auto load = [&](std::vector<TextPair> pairs) -> SegmentTranslator {
    const Translator with_pairs = translator().with_memory(std::move(pairs));
    return {std::bind_front(&Translator::submit, with_pairs), languages(), with_pairs.fingerprint(),
            with_pairs.model().threads()};
  };
  Intent intent{settings_of(options, plan.options), languages};
  return run_plan(std::move(plan), std::move(intent), load, reporter, stop);
}

}  // namespace

FileSummary run_plan(Plan plan, Intent intent, const LoadTranslator& load, Reporter& reporter,
                     const std::stop_token& stop) {
  // When everything was refused, not even the folders are made.
  if (!plan.complete && plan.jobs.empty() && plan.copies.empty()) return {.complete = false};
  Updates updates(plan, std::move(intent), reporter);
  FileSummary summary{plan.complete};
  if (!plan.options.check) {
    const SegmentTranslator translator = std::ranges::any_of(plan.jobs, needs_model)
                                             ? load(updates.corrections())
                                             : SegmentTranslator();
    summary = Pipeline(plan, updates, translator, reporter, stop).run();
  }
  updates.finish(summary);
  return summary;
}

std::vector<TranslatedDocument> translate_documents(const Translator& translator,
                                                    std::vector<std::string> contents,
                                                    std::string_view format,
                                                    const std::stop_token& stop) {
  struct : Reporter {
    // The line starts with the input's name, and text in memory has none worth giving.
    void error(std::string_view line) override { fail("{}", line.substr(line.find(' ') + 1)); }
  } throwing;
  std::vector<TranslatedDocument> documents(contents.size());
  Plan plan;
  for (std::size_t i = 0; i < contents.size(); ++i) {
    Job& job = plan.jobs.emplace_back(Job{.in_memory = &documents[i]});
    job.inputs.push_back({{.text = std::move(contents[i])}, &required_format(format)});
  }
  run_with(
      std::move(plan), {}, [&]() -> auto& { return translator; }, throwing, stop);
  return documents;
}

TranslatedDocument translate_document(const Translator& translator, std::string content,
                                      std::string_view format, const std::stop_token& stop) {
  std::vector<std::string> contents;
  contents.push_back(std::move(content));
  return std::move(translate_documents(translator, std::move(contents), format, stop).front());
}

FileSummary translate_files(const Translator& translator, const FileOptions& files,
                            Reporter& reporter, const std::stop_token& stop) {
  const Options& options = translator.options();
  return run_with(
      make_plan(files, options.alternatives > 0, reporter),
      options, [&]() -> auto& { return translator; }, reporter, stop);
}

FileSummary translate_files(const Options& options, const FileOptions& files, Reporter& reporter,
                            const std::stop_token& stop) {
  std::optional<Translator> translator;
  const auto load = [&]() -> const Translator& {
    try {
      return translator ? *translator : translator.emplace(options, reporter);
    } catch (const Error& error) {
      if (typeid(error) != typeid(Error)) throw;
      throw FatalError(error.what());  // it is no one file's fault
    }
  };
  return run_with(make_plan(files, options.alternatives > 0, reporter), options, load, reporter,
                  stop);
}

}  // namespace regard
