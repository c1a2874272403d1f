// One try at a sentence: from the user's text to the model's input, and from its output back.
#pragma once

#include <string>
#include <vector>

#include "text/protect/stand_ins.h"
#include "text/typeset/casing.h"
#include "translate/engine.h"

namespace regard {

// What text handling needs to know of the model and the user's wishes.
struct TextContext {
  Lexicon source;
  Lexicon target;
  const Profile& profile;
  int beam = 1;
  int alternatives = 0;
  std::shared_ptr<const Memory> memory{};
  std::shared_ptr<const StateSpace> space{};  // for steering by the memory
};

// The ways in which tries at one sentence can differ.
struct Strategy {
  StandInStyle stand_ins = StandInStyle::natural;
  std::string prefix{};  // one of the profile's, or none
  int beam = 1;
  bool prune = true;  // a careful search does not
};

// What may be wrong with an output, the least harmful first. From `loop` on, it is of no use.
enum class Flaw {
  none,
  copied,  // a lone word came back as it was, which may well be right
  letter,  // an unknown token that no rule explains
  too_long,
  number_added,
  too_short,
  untranslated,
  loop,
  cut,      // it stopped at a length limit
  literal,  // a stand-in was lost
  fact,     // a quantity or an acronym was changed
};

struct Draft {
  Translation translation;         // its ranges refer to the sentence
  Flaw flaw = Flaw::none;          // the worst
  std::vector<Literal> shields{};  // for Flaw::fact: what the next try must keep from the model

  bool usable() const { return flaw < Flaw::loop; }
};

class Attempt {
 public:
  Attempt(const Passage& sentence, Strategy strategy, const TextContext& context);

  const Strategy& strategy() const { return strategy_; }
  const std::string& model_input() const { return input_.text(); }
  std::size_t stand_in_count() const { return stand_ins_.size(); }

  PassRequest request(bool align) const;
  Draft read(PassResult result, bool align) const;

 private:
  std::vector<Literal> check_facts(std::string_view output, Draft& draft) const;
  void judge(std::string_view output, Draft& draft) const;
  TextEdits restore_stress(const EditedText& output, const Pass& pass) const;

  const TextContext& context_;
  Strategy strategy_;
  StandIns stand_ins_;
  // The sentence at each step on its way to the model.
  EditedText as_written_;  // with a marker for each literal
  EditedText as_read_;     // then in the case and spelling that the model knows
  EditedText input_;       // then with stand-ins and the prefix
  Casing casing_ = Casing::ordinary;
  std::vector<Range> stressed_;  // in the model's input
};

// The geometric mean of the tokens' probabilities.
float confidence_of(const PassResult& result);

// Whether the output ended at a limit, the engine's or the model's own, and not at its end.
bool was_cut(const PassResult& result, const Profile& profile);

}  // namespace regard
