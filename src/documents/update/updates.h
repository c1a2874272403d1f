// Decides, for each output of a plan, whether to write it, merge it, leave it or refuse, and keeps
// the state files true as outputs are written. docs/updating.md gives the rules.
#pragma once

#include <functional>
#include <list>
#include <mutex>

#include "documents/plan.h"
#include "documents/update/merge.h"

namespace regard {

// An output that is a file.
struct Target {
  fs::path path;
  State* state = nullptr;  // none if there is no place for one
  bool in_cache = false;   // its state is, and a failure to write that must not stop the work
  std::string name{};      // in the state
  std::vector<Record> earlier{};
  Record record{};  // as it is to be; its blocks are set when the output is written
  Access access{};
  std::string stamp{};             // of the output when it was read
  const Format* format = nullptr;  // if it is merged block by block
  std::unique_ptr<Merge> merge{};
  std::string_view byte_order_mark{};
  bool needs_backup = false;
  bool is_recorded = false;  // `record` is true of the output
};

// What the translator would be, known without loading it.
struct Intent {
  std::string settings;  // differs whenever the user's options do
  // The languages of a new output. For --check they may be empty, and then mean the recorded ones.
  std::function<Languages()> languages;
};

class Updates {
 public:
  // Takes from the plan whatever needs no work, or is refused, and gives the rest their targets.
  Updates(Plan& plan, Intent intent, Reporter& reporter);

  // What people have translated in the outputs, to serve as memory.
  std::vector<TextPair> corrections() const;
  // Reads the source of an output that is merged, if that has not been done.
  Merge& merge_of(const Job& job);
  // Does what must be on disk before the output is replaced, and then `replace`. Safe to call from
  // several threads, for different targets.
  void commit(Target& target, const std::function<void()>& replace);
  // Removes the outputs of sources that have gone, saves the states, and sums up.
  void finish(FileSummary& summary);

 private:
  bool decide(Job& job);
  bool decide(Copy& copy);
  bool decide_by_whole(Target& target, std::uint64_t source);
  bool decide_by_merge(Target& target, const Job& job);
  bool adopt(Target& target, const Job& job);
  void settle(Job& job);
  bool needs_writing(const Target& target, std::string_view why);
  bool can_accept(const Target& target) const;
  bool refuse(const Target& target, std::string_view why);
  Target& add_target(const fs::path& output, const fs::path& source, bool beside);
  State* state_in(const fs::path& folder);
  std::span<const Record> records_of(const fs::path& output, State*& state);
  Languages languages_for(const Record* record) const;
  void find_orphans();
  void remove_orphan(Target& target);
  void keep_displaced(Target& target);

  Plan& plan_;
  Intent intent_;
  Reporter& reporter_;
  std::map<fs::path, std::unique_ptr<State>> states_;  // by their files
  std::list<Target> targets_;
  std::list<Target> orphans_;  // outputs whose sources have gone
  MovedBlocks moved_;
  std::vector<std::string> outdated_;
  bool is_update_ = false;  // some output was there already
  std::mutex mutex_;
  Changes changes_;
  std::set<fs::path> review_files_;
};

}  // namespace regard
