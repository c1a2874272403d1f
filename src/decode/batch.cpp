#include "decode/batch.h"

namespace regard {
namespace {

// With more rows than this, a step no longer just waits for the weights, and guesses cost time.
constexpr int kMostRowsToDraft = 4;

}  // namespace

int expected_rows(const SearchRequest& request) {
  return request.prune ? (request.beam + 1) / 2 : request.beam;
}

// A pruned search has few beams at most steps, so a batch may at times have more rows than planned.
void Load::add(const SearchRequest& request, int beams) {
  const int length = static_cast<int>(request.source.size());
  rows += beams;
  tokens += length + (request.forced ? static_cast<int>(request.forced->size()) + 1
                                     : expected_rows(request) * (length + length / 4));
}

Load Batch::load() const {
  Load load;
  for (const Member& member : members_) {
    const SearchRequest& request = member.submission.request;
    load.add(request, request.prune ? static_cast<int>(member.search->live_beams()) : request.beam);
  }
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
      admissions.push_back({request.source, request.observer ? &member : nullptr});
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

// The searches need no guesses, so a draft that fails, as for lack of memory, is just given up.
void Batch::draft() {
  if (load().rows > kMostRowsToDraft) return;
  const std::exception_ptr error = error_of([&] {
    std::vector<Drafter*> drafters;
    for (Member& member : members_) {
      if (Drafter* drafter = member.search->drafter()) drafters.push_back(drafter);
    }
    Drafter::guess(std::move(drafters));
  });
  for (Member& member : members_) {
    if (error) member.search->stop_drafting();
  }
}

void Batch::step() {
  draft();
  std::vector<std::vector<Candidate>> answers;
  std::optional<Matrix> hidden;
  const std::exception_ptr error = error_of([&] {
    std::vector<Transformer::Feed> feeds;
    std::vector<TopK> wanted;
    for (Member& member : members_) {
      member.first_row = static_cast<int>(wanted.size());
      member.search->prepare_step(feeds, wanted);
      member.rows = static_cast<int>(wanted.size()) - member.first_row;
    }
    answers = model_.candidates(hidden.emplace(model_.feed(feeds)), wanted);
  });

  for (Member& member : members_) {
    if (error) member.error = error;
    if (member.error) continue;
    member.error = error_of([&] {
      member.search->advance(std::span(answers).subspan(member.first_row, member.rows), *hidden,
                             member.first_row);
    });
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
