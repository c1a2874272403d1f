// One job's output, and the journal that lets it be resumed.
#pragma once

#include <set>

#include "documents/journal.h"
#include "documents/part_reader.h"
#include "documents/update/updates.h"

namespace regard {

class JobWriter {
 public:
  JobWriter(const Job& job, const Plan& plan, std::string_view fingerprint, Reporter& reporter);

  // A file appears at the end, whole; anything else is read as it is written.
  bool is_file() const { return journal_.has_value(); }

  TranslatedDocument* in_memory() const { return job_.in_memory; }

  std::optional<Translation> recall(const Source& source);
  std::optional<Journal>& journal() { return journal_; }  // only a file has one

  // Returns the warnings that writing gave, each with its line.
  std::vector<std::pair<int, Warning>> write(const Part& part, std::vector<Translation> answers);
  void commit(Updates& updates);

  // After a fault: nothing more of `input` is written. With no input, or for a file, which would
  // lack a part, that holds for the whole job, and an earlier output stays as it is.
  void abandon(const FormattedInput* input = nullptr);
  bool abandoned(const FormattedInput* input = nullptr) const {
    return abandoned_.contains(nullptr) || abandoned_.contains(input);
  }

 private:
  void write_bytes(const Part& part, std::string bytes);
  Written render_document(const Part& part, std::vector<Translation> answers) const;
  Output& output();

  const Job& job_;
  const Plan& plan_;
  Reporter& reporter_;
  std::optional<Journal> journal_;
  std::optional<Output> output_;  // opened late: a plan may span thousands of small files
  StableHash written_;
  std::size_t recalled_ = 0;
  bool resuming_ = false;
  bool line_open_ = false;  // the last byte written was no line feed
  std::set<const FormattedInput*> abandoned_;
};

}  // namespace regard
