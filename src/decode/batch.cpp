#include "decode/batch.h"

namespace regard {
namespace {

// About how many tokens the search will feed the decoder.
int expected_rows(const SearchRequest& request) {
  const int length = static_cast<int>(request.source.size());
  return request.forced ? static_cast<int>(request.forced->size()) + 1
                        : request.beam * (length + length / 4);
}

}  // namespace

void Load::add(const SearchRequest& request) {
  rows += request.beam;
  tokens += static_cast<int>(request.source.size()) + expected_rows(request);
}

Load Batch::load() const {
  Load load;
  for (const Member& member : members_) load.add(member.submission.request);
  return load;
}

void Batch::Member::observe(const AttentionEvent& event) {
  if (!error) error = error_of([&] { submission.request.observer->observe(event); });
}

void Batch::admit(Submissions group) {
  std::list<Member> joining;
  // What goes wrong here, such as a lack of memory, is no one search's fault.
  const std::exception_ptr error = error_of([&] {
    std::vector<Transformer::Admission> admissions;
    for (auto& [length, submission] : group) {
      Member& member = joining.emplace_back(std::move(submission));
      const SearchRequest& request = member.submission.request;
      admissions.push_back(
          {request.source, expected_rows(request), request.observer ? &member : nullptr});
    }
    std::vector<Sequence> sequences = model_.admit(admissions);
    auto sequence = sequences.begin();
    for (Member& member : joining) {
      member.search.emplace(member.submission.request, std::move(*sequence++), model_);
    }
  });
  for (Member& member : joining) member.error = error ? error : member.error;
  members_.splice(members_.end(), joining);
  answer_ended();
}

void Batch::step() {
  std::vector<std::vector<Candidate>> answers;
  std::optional<Matrix> hidden;
  const std::exception_ptr error = error_of([&] {
    std::vector<Transformer::Feed> feeds;
    std::vector<TopK> wanted;
    for (Member& member : members_) member.search->prepare_step(feeds, wanted);
    answers = model_.candidates(hidden.emplace(model_.feed(feeds)), wanted);
  });

  std::size_t row = 0;
  for (Member& member : members_) {
    const std::size_t beams = member.search->live_beams();
    if (error) member.error = error;
    if (!member.error) {
      member.error = error_of([&] {
        member.search->advance(std::span(answers).subspan(row, beams), *hidden,
                               static_cast<int>(row));
      });
    }
    row += beams;
  }
  answer_ended();
}

void Batch::answer_ended() {
  members_.remove_if([](Member& member) {
    const bool stopped = member.submission.stop.stop_requested();
    if (!stopped && !member.error && member.search->live_beams() > 0) return false;
    member.submission.answer([&] {
      if (stopped) throw Cancelled();
      if (member.error) std::rethrow_exception(member.error);
      return member.search->results();
    });
    return true;
  });
}

}  // namespace regard
