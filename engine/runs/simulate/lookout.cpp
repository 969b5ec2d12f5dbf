#include "runs/simulate/lookout.hpp"

namespace kr::simulate {

using core::Claim;

Lookout::Lookout(walk::Walker& walker, const walk::Question& question)
    : walker_(walker),
      question_(for_new_offenders(question)),
      claim_(question.claim->outline.claim),
      waits_(question_) {}

walk::Question Lookout::for_new_offenders(walk::Question question) {
  question.cares_for = [this, cared_for = question.cares_for](const std::optional<Origin>& blamed) {
    return std::ranges::count(findings_, blamed, &walk::Finding::blamed) == 0 && (!cared_for || cared_for(blamed));
  };
  return question;
}

void Lookout::judge(std::optional<size_t> loop_start) {
  std::ranges::move(walk::judge(walker_, {question_}, loop_start), std::back_inserter(findings_));
}

bool Lookout::may_fail_from(size_t state) const {
  if (claim_ == Claim::EventuallyAlways) return last_lapse_ >= state;
  return std::ranges::any_of(waits_.open(), [&](const auto& wait) {
    return wait.second <= state && question_.asks(wait.first) && question_.claim->assumes(wait.first);
  });
}

// False if it was not worth a try.
bool Lookout::try_loop(size_t from) {
  if (!may_fail_from(from)) return false;
  if (walker_.close(from).endless) judge(from);
  return true;
}

// To try a loop costs as much as to go round it. So but for a few, each must be longer by a quarter than the last.
void Lookout::look() {
  constexpr int kMostShortLoops = 8;
  if (claim_ == Claim::Safety && walk::is_decided(walker_, question_)) judge({});
  if (claim_ == Claim::Safety || claim_ == Claim::Rate || claim_ == Claim::Deadline) return;
  const size_t here = walker_.size();
  if (claim_ == Claim::EventuallyAlways) {
    const size_t across = question_.claim->outline.of_steps ? 1 : 0;
    const auto is_excused = [&](std::span<const core::Int> choice) {
      return !question_.asks(choice) || !question_.claim->assumes(choice);
    };
    if (here >= across && !question_.claim->unmet().each(is_excused)) last_lapse_ = here - across;
  } else {
    waits_.see(here);
  }
  try_loop(here);
  const std::vector<size_t>& visits = walker_.visits();
  const auto first = std::ranges::find_if(visits, [&](size_t state) { return may_fail_from(state); });
  if (first == visits.end() || *first == here) return;
  if (4 * (here - *first) > 5 * longest_loop_) {
    longest_loop_ = here - *first;
    try_loop(*first);
  } else if (short_loops_ < kMostShortLoops && try_loop(visits[visits.size() - 2])) {
    ++short_loops_;
  }
}

std::vector<walk::Finding> Lookout::conclude() {
  constexpr size_t kMostLastLoops = 4;
  if (claim_ == Claim::Rate || claim_ == Claim::Deadline) {
    judge({});
  } else if (claim_ != Claim::Safety) {
    const std::vector<size_t>& visits = walker_.visits();
    for (size_t back = 2; back <= std::min(visits.size(), kMostLastLoops); ++back)
      try_loop(visits[visits.size() - back]);
    if (visits.size() > kMostLastLoops) try_loop(visits.front());
  }
  return std::move(findings_);
}

}  // namespace kr::simulate
