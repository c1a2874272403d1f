#include "documents/plan.h"

#include <fmt/ranges.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/ascii.h"
#include "documents/update/state.h"
#include "text/patterns.h"

namespace regard {
namespace {

// The same under every name and link that a file has.
using FileIdentity = std::pair<dev_t, ino_t>;

std::optional<FileIdentity> identity_of(const fs::path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

bool is_folder(const fs::path& path) {
  std::error_code absent;
  return fs::is_directory(path, absent);
}

bool has_path(const Input& input) { return !input.text && !input.is_standard_input(); }

// A shell pattern, in any case. One with no slash is matched against the file's name alone.
bool matches_pattern(const fs::path& relative, const std::string& pattern) {
  const fs::path subject = pattern.find('/') == std::string::npos ? relative.filename() : relative;
  if (::fnmatch(pattern.c_str(), subject.c_str(), FNM_CASEFOLD) == 0) return true;
  // A star already crosses folders; "**/" also stands for no folder at all.
  const std::size_t any_depth = pattern.find("**/");
  return any_depth != std::string::npos &&
         matches_pattern(relative, std::string(pattern).erase(any_depth, 3));
}

bool output_is_folder(const FileOptions& options) {
  const fs::path& output = options.output;
  const auto folder = std::ranges::find_if(
      options.inputs, [](const Input& input) { return has_path(input) && is_folder(input.path); });
  const bool has_folder = folder != options.inputs.end();
  if (is_standard_output(output) || (identity_of(output) && !is_folder(output))) {
    if (has_folder) {
      fail<UsageError>("{} is a folder, so -o must name a folder for its translation",
                       folder->name());
    }
    return false;
  }
  return has_folder || is_folder(output) || !output.has_filename() ||
         (options.inputs.size() > 1 && !output.has_extension());
}

class Planner {
 public:
  Planner(const FileOptions& options, bool alternatives, Reporter& reporter)
      : options_(options),
        format_(options.format.empty() ? nullptr : &required_format(options.format)),
        reporter_(reporter),
        plan_{options, alternatives} {}

  Plan for_one_output() {
    Job job{{}, options_.output};
    for (const Input& input : options_.inputs) {
      check_not_overwritten(input, job.output);
      if (const auto format = format_of_named(input))
        job.inputs.push_back(formatted(input, format, job.output));
    }
    const bool to_file = !is_standard_output(job.output);
    for (const auto& [input, format, settings] : job.inputs)
      check_fits_one_output(input, *format, to_file);
    if (to_file && !options_.check) check_writable(job.output);
    // A file would lack a part, and might replace one that is whole.
    if (!job.inputs.empty() && (plan_.complete || !to_file)) plan_.jobs.push_back(std::move(job));
    return std::move(plan_);
  }

  Plan for_folder() {
    plan_.is_mirror = true;
    for (const Input& input : options_.inputs) {
      if (!has_path(input)) {
        fail<UsageError>("-o {} is a folder, but the text has no name; give -o a file",
                         options_.output.string());
      }
      if (is_folder(input.path)) {
        // Several folders each keep their name, as with cp -r.
        add_folder(input.path, options_.inputs.size() == 1
                                   ? options_.output
                                   : options_.output / fs::canonical(input.path).filename());
      } else if (const auto format = format_of_named(input)) {
        add_file(input.path, format, options_.output / input.path.filename());
      }
    }
    plan_.folders.push_back({options_.output, {fs::perms::all}});
    check_inputs_are_safe();
    report_folder();
    return std::move(plan_);
  }

 private:
  const Site& site_of(const fs::path& file) {
    const auto [site, is_new] = sites_.try_emplace(fs::absolute(file).parent_path());
    if (is_new) site->second = site_around(site->first);
    return site->second;
  }

  FormattedInput formatted(const Input& input, const Format* format, const fs::path& output) {
    const bool is_page = has_path(input) && is_listed(format->name, "markdown mdx");
    const std::string folder =
        fs::absolute("." / output).lexically_normal().parent_path().filename();
    return {
        input,
        format,
        {is_page ? site_of(input.path) : Site(), options_.columns, folder.starts_with("values-")}};
  }

  // Hidden entries are mostly tools' own, or private. A site keeps templates and snippets in some.
  bool is_left_out(const fs::path& entry) {
    static const RE2 of_a_site(
        R"(\.(?:overrides?|includes?|snippets?|partials?|templates?|theme|icons|assets|images|well-known|pages|nojekyll|(?:nav|meta|authors|pages)\.ya?ml))");
    const std::string name = entry.filename();
    return name.starts_with('.') && !(RE2::FullMatch(name, of_a_site) && site_of(entry).is_known);
  }

  void leave_out(std::string_view why) {
    reporter_.error(why);
    plan_.complete = false;
  }

  bool leaves_output_folder(const fs::path& output) {
    std::error_code error;
    const auto real = [&](const fs::path& path) {
      return fs::weakly_canonical(fs::absolute(path / "."), error);
    };
    if (is_inside(real(output), real(options_.output))) return false;
    leave_out(fmt::format("skipped {}: a link leads out of the output folder", output.string()));
    return true;
  }

  bool holds_translations(const fs::path& folder) {
    bool is_mirror = false;
    error_of([&] {
      const State state(folder / kStateFile, folder);
      for (const auto& [name, records] : state.records()) is_mirror |= records.back().in_mirror;
    });
    if (is_mirror)
      reporter_.note(fmt::format("skipped {}: it holds translations", folder.string()));
    return is_mirror;
  }

  // JSON Lines answer line for line, so they do not join a text file's wrapped lines.
  const Format* format_by_name(const fs::path& path) const {
    const Format* format = format_of(path);
    if (!format || (options_.jsonl && format->streaming != Streaming::none))
      return &default_format();
    return format;
  }

  const Format* format_of_named(const Input& input) {
    if (!has_path(input)) return format_ ? format_ : &default_format();
    try {
      if (::access(input.path.c_str(), R_OK) != 0) fail_on_file("read", input.path);
      if (const auto kind = unread_kind_of(input.path); kind && !format_) {
        fail("{}: {}", input.name(), why_unread(*kind, input.path));
      }
    } catch (const Error& error) {
      leave_out(error.what());
      return nullptr;
    }
    return format_ ? format_ : format_by_name(input.path);
  }

  // Null for a file that is to be copied.
  const Format* format_in_folder(const fs::path& name) {
    const bool included = std::ranges::any_of(options_.include, [&](const std::string& pattern) {
      return matches_pattern(name, pattern);
    });
    const Format* known = format_of(name);
    const bool is_plain_text = known && known->streaming != Streaming::none;
    if (format_ && (options_.include.empty() ? is_plain_text : included)) {
      return format_;
    }
    const auto unread = unread_kind_of(name);
    // A spreadsheet is a table, although it shares its format with texts and slides.
    const bool is_opt_in =
        known && (known->is_opt_in || ascii_lower(name.extension().native()) == ".ods");
    if (!unread && (included || (known && !is_opt_in))) return format_by_name(name);
    ++copied_kinds_[known ? known->title : unread.value_or("other")];
    if (known) opt_in_ = name;
    return nullptr;
  }

  // Adds `root / folder` and all that is under it, in the order of the names' bytes. Most hidden
  // entries, the output folder and those of other runs are left out.
  void add_folder(const fs::path& root, const fs::path& mirror, const fs::path& folder = {}) {
    if (leaves_output_folder(mirror / folder)) return;
    plan_.folders.push_back({mirror / folder, access_of(root / folder)});
    std::error_code error;
    const auto cannot_read = [&](const fs::path& path) {
      leave_out(fmt::format("cannot read {}: {}", path.string(), error.message()));
    };
    const std::set<fs::path> entries(fs::directory_iterator(root / folder, error), {});
    if (error) cannot_read(root / folder);
    for (const fs::path& entry : entries) {
      if (is_left_out(entry)) continue;
      const fs::path name = folder / entry.filename();
      const fs::file_status status = fs::status(entry, error);
      if (error) {
        cannot_read(entry);
      } else if (fs::is_regular_file(status)) {
        add_file(entry, format_in_folder(name), mirror / name);
      } else if (!fs::is_directory(status) || fs::is_symlink(entry)) {
        reporter_.note(
            fmt::format("skipped {}: a link to a folder, or not an ordinary file", entry.string()));
      } else if (!fs::equivalent(entry, options_.output, error) && !holds_translations(entry)) {
        add_folder(root, mirror, name);
      }
    }
  }

  void add_file(const fs::path& path, const Format* format, fs::path output) {
    if (format) check_has_room_for_alternatives(*format);
    if (format && options_.jsonl) output += ".jsonl";
    if (const auto [other, is_new] = origins_.emplace(output, path); !is_new) {
      fail<UsageError>("{} and {} would both become {}; translate them separately",
                       other->second.string(), path.string(), output.string());
    }
    if (const auto identity = identity_of(path)) inputs_.insert(*identity);
    translatable_ += format ? 1 : 0;
    if (leaves_output_folder(output)) return;
    if (format) {
      plan_.jobs.push_back({{formatted(Input{path}, format, output)}, output});
    } else {
      plan_.copies.push_back({path, output});
    }
  }

  void check_inputs_are_safe() const {
    for (const auto& [output, origin] : origins_) {
      if (const auto identity = identity_of(output); identity && inputs_.contains(*identity)) {
        fail<UsageError>("the output would overwrite the input {}; write to another folder",
                         output.string());
      }
    }
  }

  void check_has_room_for_alternatives(const Format& format) const {
    if (plan_.alternatives && !options_.jsonl && format.streaming != Streaming::by_line) {
      fail<UsageError>(
          "a {} document has no place for --alternatives; add --jsonl, or --format lines",
          format.name);
    }
  }

  void check_fits_one_output(const Input& input, const Format& format, bool to_file) const {
    check_has_room_for_alternatives(format);
    const Format* promised = format_of(options_.output);
    if ((promised && promised->is_binary && (promised != &format || options_.jsonl)) ||
        unread_kind_of(options_.output) == "PDF") {
      fail<UsageError>("{} would not open: regard keeps the input's format, which is {}",
                       options_.output.string(), format.name);
    }
    if (options_.jsonl || format.streaming != Streaming::none) return;
    if (options_.inputs.size() > 1 && (to_file || format.is_binary)) {
      fail<UsageError>("{} cannot be joined with other files; give -o a folder, ending in /",
                       input.name());
    }
    if (format.is_binary && !to_file && ::isatty(STDOUT_FILENO) == 1) {
      fail<UsageError>("a {} file cannot be shown here; add -o FILE{}", format.title,
                       format.usual_extension());
    }
  }

  // Better to learn of it now than after a download and a long translation.
  void check_writable(const fs::path& output) const {
    if (identity_of(output) && !fs::is_regular_file(output)) return;  // opening a pipe would end it
    const AtomicFile trial(output);
  }

  void report_folder() {
    if (!plan_.copies.empty() && !options_.check) {
      std::vector<std::string> counts;
      for (const auto& [kind, count] : copied_kinds_)
        counts.push_back(fmt::format("{} {}", count, kind));
      reporter_.note(fmt::format(
          "copying files of kinds that are not translated: {}{}", fmt::join(counts, ", "),
          !opt_in_.empty()     ? fmt::format("; --include '*{}' translates {}",
                                             opt_in_.extension().string(), format_of(opt_in_)->title)
          : translatable_ == 0 ? "; --include PATTERN translates more files"
                               : ""));
    }
  }

  const FileOptions& options_;
  const Format* format_;  // null: by the extension
  Reporter& reporter_;
  Plan plan_;
  std::map<fs::path, fs::path> origins_;  // by output
  std::map<fs::path, Site> sites_;        // by folder
  std::set<FileIdentity> inputs_;
  std::map<std::string_view, int> copied_kinds_;
  fs::path opt_in_;  // a file that was copied for want of --include
  int translatable_ = 0;
};

}  // namespace

const Format& required_format(std::string_view name) {
  if (const Format* format = format_named(name)) return *format;
  fail<UsageError>("there is no format '{}'; choose from: {}", name,
                   fmt::join(format_names(), ", "));
}

std::string_view format_of_file(const fs::path& name) {
  if (const auto kind = unread_kind_of(name))
    fail<UsageError>("{}: {}", name.string(), why_unread(*kind, name));
  const Format* format = format_of(name);
  return format ? format->name : default_format().name;
}

Plan make_plan(const FileOptions& options, bool alternatives, Reporter& reporter) {
  const TextDecoder checks_the_name(options.encoding);
  if (options.resume && is_standard_output(options.output)) {
    fail<UsageError>("--resume needs the -o of the run that was stopped");
  }
  if (options.check && (is_standard_output(options.output) || options.force || options.resume)) {
    fail<UsageError>("--check needs the -o of the run to check, and takes no --force or --resume");
  }
  Planner planner(options, alternatives, reporter);
  Plan plan = output_is_folder(options) ? planner.for_folder() : planner.for_one_output();
  const auto has_table = [](const Job& job) { return job.inputs.front().format->has_columns; };
  if (!options.columns.empty() && plan.complete && std::ranges::none_of(plan.jobs, has_table))
    fail<UsageError>(
        "--columns is for tables, and no input is one; in a folder, name them with --include");
  return plan;
}

}  // namespace regard
