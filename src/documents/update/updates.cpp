#include "documents/update/updates.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/ascii.h"
#include "base/system.h"
#include "documents/part_reader.h"
#include "documents/update/outputs.h"
#include "store/cache.h"
#include "text/language_tag.h"

namespace regard {
namespace {

// A longer file of lines or text is streamed, and is recorded only as a whole.
constexpr std::uint64_t kLargestMergedText = 4 << 20;

fs::path real_path(const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); }

// The folder is real, and the name is as it was given: a link has a record of its own.
fs::path in_real_folder(const fs::path& path) {
  return real_path(fs::absolute(path).parent_path()) / path.filename();
}

// For what is written about the target in the state's folder, outside any private folder between.
Access access_beside_state(const Target& target) {
  Access access = target.access;
  std::error_code absent;
  for (fs::path inner = fs::path(target.name).parent_path(); target.state && !inner.empty();
       inner = inner.parent_path()) {
    const fs::path folder = target.state->folder() / inner;
    if (fs::exists(folder, absent)) access.narrow_to(access_of(folder));
  }
  return access;
}

bool is_named_file(const Input& input) {
  std::error_code absent;
  return !input.text && !input.is_standard_input() && fs::is_regular_file(input.path, absent) &&
         !names_descriptor(input.path);
}

bool has_content(const fs::path& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return false;
  constexpr std::uintmax_t kLongestBlank = 2;  // a line end, as `echo > FILE` leaves
  return fs::file_size(path, absent) > kLongestBlank ||
         read_file(path).find_first_not_of(kWhiteSpace) != kNowhere;
}

const Format* merged_format(const Job& job, const Plan& plan) {
  if (job.inputs.size() != 1 || plan.options.jsonl || plan.alternatives) return nullptr;
  const auto& [input, format, settings] = job.inputs.front();
  const bool fits = format->streaming == Streaming::none || input.size() <= kLargestMergedText;
  return is_named_file(input) && fits ? format : nullptr;
}

// 0 if one cannot be read twice.
std::uint64_t hash_of_inputs(const Job& job) {
  std::vector<fs::path> paths;
  for (const FormattedInput& origin : job.inputs) {
    if (!is_named_file(origin.input)) return 0;
    paths.push_back(origin.input.path);
  }
  return hash_of_files(paths);
}

bool is_keyed(const Format& format) {
  return format.merging != Merging::text && format.merging != Merging::segments;
}

// So that make sees the output as made.
void touch_if_older(const fs::path& output, const fs::path& source) {
  std::error_code ignored;
  if (fs::last_write_time(output, ignored) < fs::last_write_time(source, ignored)) {
    fs::last_write_time(output, fs::file_time_type::clock::now(), ignored);
  }
}

std::string summary_line(const Changes& changes, const std::set<fs::path>& review_files) {
  std::string line =
      fmt::format("{} new, {} changed, {} removed, {} {} kept, {} to review", changes.added,
                  changes.changed, changes.removed, changes.corrections,
                  changes.corrections == 1 ? "correction" : "corrections", changes.to_review);
  for (const fs::path& file : review_files) {
    line += fmt::format("; the earlier words are in {}", fs::proximate(file).string());
  }
  return line;
}

}  // namespace

Updates::Updates(Plan& plan, Intent intent, Reporter& reporter)
    : plan_(plan), intent_(std::move(intent)), reporter_(reporter) {
  const auto is_dropped = [&](auto& work) {
    try {
      return !decide(work);
    } catch (const UsageError&) {
      throw;
    } catch (const FatalError&) {
      throw;
    } catch (const Error& error) {
      reporter_.error(error.what());
      plan_.complete = false;
      return true;
    }
  };
  find_orphans();
  for (Copy& copy : plan_.copies) copy.to = is_dropped(copy) ? fs::path() : copy.to;
  std::erase_if(plan_.copies, [](const Copy& copy) { return copy.to.empty(); });
  for (Job& job : plan_.jobs) {
    if (is_dropped(job)) job.inputs.clear();
  }

  for (const std::list<Target>* targets : {&targets_, &orphans_}) {
    for (const Target& target : *targets) {
      if (target.merge) target.merge->offer(moved_);
    }
  }
  for (Job& job : plan_.jobs) {
    if (!job.inputs.empty() && job.target && job.target->format) settle(job);
  }
  for (Target& orphan : orphans_) {
    if (orphan.merge) orphan.merge->settle(moved_);
  }
  std::erase_if(plan_.jobs, [](const Job& job) { return job.inputs.empty(); });
}

State* Updates::state_in(const fs::path& folder) {
  std::unique_ptr<State>& state = states_[folder / kStateFile];
  if (!state) state = std::make_unique<State>(folder / kStateFile, folder);
  return state.get();
}

// Looks in the output's folder, in those above it, and then in the cache. `state` receives the one
// that has the records, or else the cache's, or null if there is no cache.
std::span<const Record> Updates::records_of(const fs::path& output, State*& state) {
  const auto records_in = [&](State* each) {
    const auto found = (state = each)->records().find(output.lexically_relative(each->folder()));
    return found == each->records().end() ? std::span<const Record>() : found->second;
  };
  for (fs::path folder = output; folder.has_relative_path();) {
    folder = folder.parent_path();
    // Someone else's state further up, which cannot be read, is not about this output.
    if (!states_.contains(folder / kStateFile) &&
        ::access((folder / kStateFile).c_str(), R_OK) != 0)
      continue;
    if (const auto records = records_in(state_in(folder)); !records.empty()) return records;
  }
  std::span<const Record> records;
  state = nullptr;
  error_of([&] {
    const fs::path file =
        cache_folder() / "outputs" / fmt::format("{:012x}", stable_hash(output.native()));
    records =
        records_in((states_[file] = std::make_unique<State>(file, output.parent_path())).get());
  });
  return records;
}

Target& Updates::add_target(const fs::path& output, const fs::path& source, bool beside) {
  Target& target = targets_.emplace_back(Target{.path = output, .stamp = stamp_of(output)});
  const fs::path real = in_real_folder(output);
  const std::span<const Record> records = records_of(real, target.state);
  for (Record record : records) {
    const std::uint64_t replaces = std::exchange(record.replaces, 0);
    if (replaces == 0 || !has_content(output) || hash_of_file(output) != replaces)
      target.earlier.push_back(std::move(record));
  }
  target.in_cache = !target.state || target.state->file().filename() != kStateFile;
  if (target.in_cache && (beside || plan_.is_mirror)) {
    target.state = state_in(plan_.is_mirror ? real_path(plan_.options.output) : real.parent_path());
    target.in_cache = false;
  }
  const fs::path folder = target.state ? target.state->folder() : real.parent_path();
  target.name = real.lexically_relative(folder);
  target.record.source = source.empty() ? "" : in_real_folder(source).lexically_relative(folder);
  target.record.settings = intent_.settings;
  target.record.in_mirror =
      plan_.is_mirror || std::ranges::any_of(target.earlier, &Record::in_mirror);
  is_update_ = is_update_ || has_content(output);
  return target;
}

Languages Updates::languages_for(const Record* record) const {
  if (record && record->settings == intent_.settings && !record->languages.to.empty())
    return record->languages;
  Languages languages = intent_.languages();
  const Languages usual =
      record && !record->languages.to.empty() ? record->languages : Languages{"en", "fr"};
  if (languages.from.empty()) languages.from = usual.from;
  if (languages.to.empty()) languages.to = usual.to;
  return languages;
}

// For --check, it notes why and writes nothing.
bool Updates::needs_writing(const Target& target, std::string_view why) {
  if (plan_.options.check) outdated_.push_back(fmt::format("{}: {}", target.path.string(), why));
  return !plan_.options.check;
}

// Whether --resume may take the output for done. One that is recorded block by block is known not
// to be.
bool Updates::can_accept(const Target& target) const {
  return plan_.is_mirror && std::ranges::none_of(target.earlier, [](const Record& record) {
           return format_named(record.kind) != nullptr;
         });
}

bool Updates::refuse(const Target& target, std::string_view why) {
  if (plan_.options.check) return needs_writing(target, why);
  fail("kept {}: {}; --force replaces it{}", target.path.string(), why,
       can_accept(target) ? ", and --resume accepts it as done" : "");
}

bool Updates::decide(Copy& copy) {
  Target& target = add_target(copy.to, copy.from, /*beside=*/true);
  copy.target = &target;
  target.access = access_of(copy.from);
  const std::uint64_t source = hash_of_file(copy.from);
  target.record.kind = kCopy;
  target.record.settings.clear();
  target.record.blocks = {{.source = {source}, .lines = {{source}}}};
  std::error_code absent;
  target.is_recorded = fs::is_regular_file(copy.to, absent) && hash_of_file(copy.to) == source;
  if (target.is_recorded) return false;
  // A translation stays one when a later run does not --include its source.
  const auto is_translation = [](const Record& record) { return record.kind != kCopy; };
  if (std::ranges::any_of(target.earlier, is_translation) && has_content(copy.to) &&
      !plan_.options.force)
    return false;
  return decide_by_whole(target, source);
}

bool Updates::decide(Job& job) {
  std::error_code absent;
  if (is_standard_output(job.output) || fs::is_other(job.output, absent) ||
      names_descriptor(job.output))
    return true;
  const Format* format = merged_format(job, plan_);
  const Input& first = job.inputs.front().input;
  Target& target = add_target(job.output, is_named_file(first) ? first.path : "",
                              format != nullptr && format != &default_format());
  job.target = &target;
  target.format = format;
  target.record.kind = format ? format->name : kWhole;
  for (const FormattedInput& origin : job.inputs) {
    if (is_named_file(origin.input)) target.access.narrow_to(access_of(origin.input.path));
  }

  const bool is_ours = std::ranges::any_of(target.earlier, [&](const Record& record) {
    return format && record.kind == format->name &&
           language_fit(languages_for(&record).to, record.languages.to) > LanguageFit::other_script;
  });
  if (format && has_content(job.output) && !plan_.options.force) {
    if (is_ours) return decide_by_merge(target, job);
    const bool is_theirs =
        target.earlier.empty() && hash_of_file(job.output) != hash_of_inputs(job);
    if (is_theirs && is_keyed(*format)) return decide_by_merge(target, job);
    if (is_theirs && plan_.is_mirror && plan_.options.resume && adopt(target, job)) return false;
  }
  const std::uint64_t source = format && !has_content(job.output) ? 0 : hash_of_inputs(job);
  target.record.blocks = {{.source = {source}}};
  return decide_by_whole(target, source);
}

// For an output that is not merged: it is written afresh, or not at all.
bool Updates::decide_by_whole(Target& target, std::uint64_t source) {
  const FileOptions& options = plan_.options;
  if (!has_content(target.path)) return needs_writing(target, "missing");
  const std::uint64_t output = hash_of_file(target.path);
  const auto made_it = [&](const Record& record) {
    return !holds_persons_work(target.path, record);
  };
  const auto maker = std::ranges::find_if(target.earlier, made_it);
  const bool is_replaceable = maker != target.earlier.end() || output == source;
  if (options.force) {
    target.needs_backup = !is_replaceable && !target.earlier.empty();
    return true;
  }

  if (!target.earlier.empty()) {
    const Record& record = maker != target.earlier.end() ? *maker : target.earlier.front();
    const bool is_whole = record.kind == (target.record.kind == kCopy ? kCopy : kWhole);
    if (is_whole && source != 0 && !record.blocks.empty() &&
        record.blocks.front().source.hash == source &&
        (record.settings == target.record.settings || options.check)) {
      target.record = record;
      target.is_recorded = true;
      return false;
    }
  }
  if (is_replaceable) return needs_writing(target, "stale");
  if (!options.resume || !can_accept(target)) {
    return refuse(target, target.earlier.empty()
                              ? "regard has no record of writing it"
                              : "it has been edited, and this change cannot be merged into it");
  }
  if (target.record.kind != kCopy) target.record.kind = kWhole;
  target.record.blocks = {{.source = {source}, .corrected = true, .lines = {{output}}}};
  target.is_recorded = true;
  return false;
}

bool Updates::decide_by_merge(Target& target, const Job& job) try {
  const Format& format = *target.format;
  const std::string source = read_whole(job.inputs.front(), plan_.options.encoding).content;
  const std::string output = read_output(target.path, format, target.byte_order_mark);
  const std::vector<Record> none(1,
                                 Record{.kind = target.record.kind, .settings = intent_.settings});
  for (const Record& record : target.earlier.empty() ? none : target.earlier) {
    if (record.kind != target.record.kind) continue;
    const bool redo = record.settings != intent_.settings && !plan_.options.check;
    target.record.languages = languages_for(&record);
    if (format.merging == Merging::text && format.streaming != Streaming::by_line && !redo &&
        !record.has_corrections() && text_is_as_recorded(format, source, output, record.blocks)) {
      target.merge.reset();
      target.record.blocks = record.blocks;
      target.is_recorded = true;
      return true;
    }
    std::unique_ptr<Merge> merge = with_context(job.inputs.front().input.name(), [&] {
      std::error_code absent;
      const bool is_of_another =
          record.source != target.record.source && target.state &&
          fs::is_regular_file(target.state->folder() / record.source, absent);
      return merge_by_format({format, target.record.languages, source, output, record.blocks, redo,
                              !is_of_another, job.inputs.front().settings});
    });
    if (!target.merge || merge->surprises <= target.merge->surprises)
      target.merge = std::move(merge);
  }
  return true;
} catch (const OutputError& error) {
  return refuse(target, error.what());
}

// An output with no record is taken for a person's translation of today's source, if it has a block
// for each of the source's.
bool Updates::adopt(Target& target, const Job& job) {
  return !error_of([&] {
    const Format& format = *target.format;
    target.record.languages = languages_for(nullptr);
    MergeInput input{format,
                     target.record.languages,
                     read_whole(job.inputs.front(), plan_.options.encoding).content,
                     std::nullopt,
                     {}};
    input.settings = job.inputs.front().settings;
    const auto blocks_of = [](MergeInput given) {
      const std::unique_ptr<Merge> merge = merge_by_format(std::move(given));
      MovedBlocks none;
      merge->settle(none);
      return merge->finish({}).blocks;
    };
    input.blocks = blocks_of(input);
    input.output = read_output(target.path, format, target.byte_order_mark);
    target.record.blocks = blocks_of(input);
    const auto is_missing = [](const Block& block) { return block.lines.empty(); };
    if (target.record.blocks.size() != input.blocks.size() ||
        std::ranges::any_of(target.record.blocks, is_missing)) {
      fail("it has other blocks than its source");
    }
    target.is_recorded = true;
  });
}

// Takes the job's inputs away if it needs no work.
void Updates::settle(Job& job) {
  Target& target = *job.target;
  const Input input = job.inputs.front().input;
  if (!target.merge && !target.is_recorded) {
    // A new output is read when its turn comes, unless corrections may have moved into it.
    if (!moved_.offered.empty()) error_of([&] { merge_of(job); });
    return;
  }
  if (target.merge) {
    Merge& merge = *target.merge;
    merge.settle(moved_);
    target.needs_backup = merge.needs_backup;
    for (const auto& [line, kind] : merge.differences) {
      needs_writing(target, line == 0
                                ? fmt::format("stale: a part of {} is {}", input.name(), kind)
                                : fmt::format("stale: {}:{} is {}", input.name(), line, kind));
    }
    if (!merge.differences.empty() && !plan_.options.check) return;
    if (merge.differences.empty()) target.record.blocks = merge.finish({}).blocks;
    target.is_recorded = true;
    changes_.corrections += merge.changes.corrections;
  }
  if (!plan_.options.check) touch_if_older(target.path, input.path);
  job.inputs.clear();
}

Merge& Updates::merge_of(const Job& job) {
  Target& target = *job.target;
  if (target.merge) return *target.merge;
  const FormattedInput& origin = job.inputs.front();
  WholeInput source = read_whole(origin, plan_.options.encoding);
  target.byte_order_mark = source.byte_order_mark;
  target.record.languages = languages_for(nullptr);
  target.merge = with_context(origin.input.name(), [&] {
    return merge_by_format({.format = *target.format,
                            .languages = target.record.languages,
                            .source = std::move(source.content),
                            .output = {},
                            .blocks = {},
                            .settings = origin.settings});
  });
  target.merge->settle(moved_);
  return *target.merge;
}

std::vector<TextPair> Updates::corrections() const {
  std::vector<TextPair> pairs;
  for (const Target& target : targets_) {
    if (target.merge) std::ranges::copy(target.merge->corrections, std::back_inserter(pairs));
  }
  return pairs;
}

// A state may come from anyone's repository, so the names in it are not trusted.
void Updates::find_orphans() {
  if (!plan_.is_mirror) return;
  const fs::path root = real_path(plan_.options.output);
  std::set<fs::path> planned;
  for (const Job& job : plan_.jobs) planned.insert(in_real_folder(job.output));
  for (const Copy& copy : plan_.copies) planned.insert(in_real_folder(copy.to));
  State* state = state_in(root);
  for (const auto& [name, records] : state->records()) {
    const Record& record = records.back();
    const fs::path source = (root / record.source).lexically_normal();
    const fs::path output = plan_.options.output / name;
    const auto holds_source = [&](const Input& input) {
      return fs::is_directory(input.path) && is_inside(source, real_path(input.path));
    };
    std::error_code error;
    if (fs::symlink_status(source, error).type() != fs::file_type::not_found ||
        std::ranges::none_of(plan_.options.inputs, holds_source) ||
        !is_inside(real_path(output), root) || planned.contains(in_real_folder(output))) {
      continue;
    }
    is_update_ = true;
    Target& orphan = orphans_.emplace_back(Target{
        .path = output, .state = state, .name = name, .record = record, .stamp = stamp_of(output)});
    if (!fs::is_regular_file(output, error)) continue;
    needs_writing(orphan, "stale: its source is gone");
    orphan.access = access_of(output);
    const auto is_edited = [&](const Record& each) { return holds_persons_work(output, each); };
    orphan.needs_backup = std::ranges::all_of(records, is_edited);
    const Format* format = format_named(record.kind);
    if (!format || format->merging != Merging::text) continue;
    error_of([&] {
      orphan.merge =
          merge_text({*format, record.languages, "",
                      read_output(output, *format, orphan.byte_order_mark), record.blocks});
    });
  }
}

void Updates::keep_displaced(Target& target) {
  const fs::path folder = target.state ? target.state->folder() : target.path.parent_path();
  std::vector<Displaced> displaced =
      target.merge ? target.merge->displaced : std::vector<Displaced>();
  for (Displaced& each : displaced) {
    if (!moved_.taken.contains(each.source)) continue;
    each.why = "the words have moved with their source";
    each.needs_review = false;
  }
  Access access = access_beside_state(target);
  if (has_content(target.path)) access.narrow_to(access_of(target.path));
  if (target.needs_backup) {
    const fs::path copy = back_up(target.path, folder, access);
    displaced.push_back({0, "the whole file was put aside", copy.lexically_relative(folder), "",
                         !target.merge || target.format != nullptr});
  }
  if (!displaced.empty()) add_to_review(folder, target.name, displaced, access);
  const std::lock_guard lock(mutex_);
  const auto to_review = std::ranges::count(displaced, true, &Displaced::needs_review);
  if (to_review > 0) review_files_.insert(folder / kReviewFile);
  changes_.to_review += to_review;
  if (!target.merge) return;
  changes_.added += target.merge->changes.added;
  changes_.changed += target.merge->changes.changed;
  changes_.removed += target.merge->changes.removed;
  changes_.corrections += target.merge->changes.corrections;
}

void Updates::commit(Target& target, const std::function<void()>& replace) {
  const auto check_unchanged = [&] {
    if (stamp_of(target.path) == target.stamp) return;
    fail("kept {}: it changed while regard was working; run again", target.path.string());
  };
  check_unchanged();
  keep_displaced(target);
  const auto announce = [&] {
    Record record = target.record;
    if (has_content(target.path)) record.replaces = hash_of_file(target.path);
    target.state->announce(target.name, record, access_beside_state(target));
  };
  if (!target.in_cache) {
    announce();
  } else if (target.state && error_of(announce)) {
    target.state = nullptr;
  }
  check_unchanged();
  replace();
  target.is_recorded = true;
  target.merge.reset();
}

void Updates::remove_orphan(Target& orphan) {
  if (stamp_of(orphan.path) != orphan.stamp) return;
  keep_displaced(orphan);
  std::error_code error;
  if (fs::is_regular_file(orphan.path, error) && !fs::remove(orphan.path, error)) {
    errno = error.value();
    fail_on_file("remove", orphan.path);
  }
  changes_.removed += orphan.merge ? 0 : 1;
  orphan.state->set(orphan.name, std::nullopt, {});
  // Folders that are left empty go too, unless the source still has them.
  for (fs::path folder = fs::path(orphan.name).parent_path(),
                source = orphan.state->folder() / orphan.record.source;
       !folder.empty() && !fs::exists((source = source.parent_path()).lexically_normal(), error) &&
       ::rmdir((orphan.state->folder() / folder).c_str()) == 0;) {
    folder = folder.parent_path();
  }
}

void Updates::finish(FileSummary& summary) {
  if (plan_.options.check) {
    summary.outdated = std::move(outdated_);
    return;
  }
  // After a fault, the corrections of an orphan may not have reached the file that they moved to.
  for (Target& orphan : orphans_) {
    if (summary.complete || !orphan.needs_backup) remove_orphan(orphan);
  }
  for (Target& target : targets_) {
    if (target.is_recorded && target.state)
      target.state->set(target.name, target.record, access_beside_state(target));
  }
  for (const auto& [file, state] : states_) {
    if (!state) continue;
    if (file.filename() == kStateFile) {
      state->save();
    } else {
      error_of([&cached = *state] { cached.save(); });
    }
  }
  summary.changes = changes_;
  const auto is_done = [](const Target& target) { return target.is_recorded; };
  if (is_update_ && (std::ranges::any_of(targets_, is_done) || !orphans_.empty()))
    reporter_.note(summary_line(changes_, review_files_));
}

}  // namespace regard
