// Puts questions to one set of manifests, side by side. They share the documents, the library and the slices.
#pragma once

#include "driver/checker.hpp"
#include "driver/review/questions.hpp"
#include "kube/scenario/recipe.hpp"
#include "kube/scenario/targets.hpp"

namespace kr::review {

struct Answer {
  Question question;
  kube::Subject subject{};  // It has no cluster if it could not be loaded.
  check::Result result{};
};
using Answers = std::vector<Answer>;

struct Manner {
  bool fails_on_advice = false;
  bool may_show_advice = false;  // In a diff it can be a regression.
};

// What the sides of a diff share.
struct Workshop {
  Workshop(const Files& files, const check::Options& options, Manner manner);

  kube::DocumentCache documents;
  driver::Checker checker;
  int threads;
  Manner manner;
};

// Everything here throws InputError, but only for what is wrong whatever the question.
class Reviewer {
 public:
  Reviewer(kube::Request request, Workshop& workshop);

  // With no event and no fault.
  [[nodiscard]] const kube::Subject& subject() const { return subject_; }
  [[nodiscard]] const Questions& questions() const { return questions_; }
  [[nodiscard]] std::vector<kube::Object> objects() const;

  Answers ask(std::vector<Question> questions, Budget& budget);
  // The usual questions, after any others.
  Answers review(const std::optional<Focus>& focus, Budget& budget, std::vector<Question> also = {});

  // Told of each violation that counts, from any thread.
  std::function<void(const check::PropertyResult&)> on_violation;
  // Which of the questions that give advice to ask. By default, all.
  std::function<bool(const Question&)> wants_advice;
  // For a sync: the other side's targets, and its values.
  std::optional<kube::Request> synced_from;

 private:
  [[nodiscard]] kube::Request request_for(const Question& question) const;
  void answer(Answer& answer, kube::Recipe recipe, Budget& budget);
  bool has_room_for(const Question& rollouts, Budget& budget);
  std::vector<Question> rollouts(const std::optional<Focus>& focus, Budget& budget);

  kube::Request request_;
  Workshop& workshop_;
  kube::Recipe recipe_;
  kube::Subject subject_;
  Questions questions_;
};

// Does the tasks on the workshop's threads, in order of starting.
void side_by_side(const Workshop& workshop, size_t tasks, const std::function<void(size_t task)>& work);

}  // namespace kr::review
