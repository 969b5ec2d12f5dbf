#include "driver/review/reviewer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "driver/gate/findings.hpp"
#include "driver/gate/questions.hpp"
#include "driver/slices/turns.hpp"
#include "driver/source.hpp"
#include "kube/objects/guards/services.hpp"
#include "kube/objects/validation/immutable_fields.hpp"
#include "search/space.hpp"

namespace kr::review {
namespace {

using check::PropertyResult;
using check::Verdict;

kube::Request prepared(kube::Request request) {
  request.drops_the_question = true;
  request.settings.emplace("load_changes", Setting{"0"});
  return request;
}

kube::Recipe recipe_with_services(kube::Request request, kube::DocumentCache& documents) {
  request.properties = {kServicesStayAvailable};
  kube::Recipe recipe = read_recipes(request, documents).front();
  if (!recipe.base.has_manifests)
    refuse("nothing-to-check", "a review needs manifests, and there are only .kr models", {}, "use 'kuberace check'");
  return recipe;
}

// A Service is blamed on one of its workloads, so they are judged together.
Names with_their_partners(Names names, const kube::Cluster& cluster) {
  for (const kube::Service& service : cluster.services) {
    Names behind;
    for (const kube::Workload& workload : cluster.workloads) {
      if (is_behind(service, workload)) behind.insert(kube::identity_of(workload.origin));
    }
    if (std::ranges::any_of(behind, [&](const kube::Identity& each) { return names.contains(each); }))
      names.merge(behind);
  }
  return names;
}

// A doubt that the event itself raises counts as a hindrance. The user's own --workload stands. False if no workload is
// left to judge.
bool narrow(kube::Subject& subject, const Focus& focus, const kube::Subject& at_rest) {
  if (!subject.may_be_sliced || !subject.chosen.empty()) return true;
  Names names = with_their_partners(focus.workloads, *subject.cluster);
  for (const kube::Doubt& doubt : focus.adds_the_hindered ? subject.doubts : std::vector<kube::Doubt>()) {
    if (std::ranges::count(at_rest.doubts, doubt.way_out, &kube::Doubt::way_out) > 0) continue;
    for (const Origin& workload : doubt.workloads) names.insert(kube::identity_of(workload));
  }
  for (const kube::Workload& workload : subject.cluster->workloads) {
    if (names.contains(kube::identity_of(workload.origin))) subject.chosen.push_back(workload.origin);
  }
  subject.adds_the_hindered = focus.adds_the_hindered;
  return subject.is_narrowed();
}

check::Result left_open(const Question& question, const std::string& why) {
  check::Result result;
  for (const std::string& name : question.properties) result.properties.push_back({.name = name, .note = why});
  return result;
}

// Each has every pod of the cluster coming up, so together they would be most of a report.
void drop_long_runs(PropertyResult& advice) {
  constexpr size_t kLongest = 200;
  for (trace::Timeline& run : advice.timelines) {
    if (run.steps.size() <= kLongest) continue;
    run = {.outcome = run.outcome,
           .objects = run.objects,
           .occasion = run.occasion,
           .shortest = false,
           .loop_start = run.loop_start ? std::optional<size_t>(0) : std::nullopt};
  }
}

// No search is needed to tell, and none can follow.
check::Result refused(const Question& question, const kube::RefusedUpdate& refusal) {
  const Origin& object = refusal.field->object;
  const Diagnostic& said = refusal.diagnostic();
  trace::Timeline run{
      .outcome = fmt::format("The API server refuses the update of {}: {}.", kube::cited(object),
                             said.message.substr(0, said.message.find(", so Kubernetes"))),
      .objects = {object},
      .advice = {.causes = {*refusal.field}, .note = said.hint.empty() ? "" : "Hint: " + said.hint + '.'},
      .occasion = question.occasion};
  return {.properties = {{.name = gate::kUpdateIsAccepted,
                          .verdict = Verdict::Violated,
                          .timelines = {std::move(run)},
                          .question = question.name}}};
}

}  // namespace

Workshop::Workshop(const Files& files, const check::Options& options, Manner manner)
    : documents(files), checker(files, options), threads(search::thread_count(options.search)), manner(manner) {}

void side_by_side(const Workshop& workshop, size_t tasks, const std::function<void(size_t task)>& work) {
  slices::Turns turns;
  turns.share(workshop.threads, tasks, [&](size_t task) { turns.aside([&] { work(task); }); });
}

Reviewer::Reviewer(kube::Request request, Workshop& workshop)
    : request_(prepared(std::move(request))),
      workshop_(workshop),
      recipe_(recipe_with_services(request_, workshop.documents)),
      subject_(make_subject(recipe_)),
      questions_(*subject_.cluster, workshop.checker.program_of(subject_), request_.properties) {}

std::vector<kube::Object> Reviewer::objects() const {
  return read_objects(recipe_.manifests, recipe_.choices.usual_namespace());
}

kube::Request Reviewer::request_for(const Question& question) const {
  kube::Request request = request_;
  if (question.name == gate::kChange) {
    request.targets = synced_from.value().targets;
    request.synced_values = std::exchange(request.values, synced_from->values);
  }
  request.properties = question.properties;
  request.events = question.events;
  request.faults = question.faults;
  request.settings.insert(question.settings.begin(), question.settings.end());
  return request;
}

void Reviewer::answer(Answer& answer, kube::Recipe recipe, Budget& budget) {
  const Question& question = answer.question;
  kube::Subject& subject = answer.subject;
  try {
    budget.check();
    subject = make_subject(std::move(recipe));
    subject.skips_inapplicable = true;
    subject.effort = question.is_advice && workshop_.manner.fails_on_advice ? kube::Effort::Full : question.effort;
    if (!question.focus || narrow(subject, *question.focus, subject_))
      answer.result = workshop_.checker.check(subject, budget);
  } catch (const Stopped& stopped) {
    answer.result = left_open(question, std::string("the check was cut short: ") + stopped.what());
    answer.result.stopped = stopped.what();
  } catch (const kube::RefusedUpdate& refusal) {
    answer.result = refused(question, refusal);
    return;
  } catch (const InputError& error) {
    if (question.name == gate::kInstall) throw;
    answer.result = left_open(question, error.diagnostic().message);
  }
  const auto source =
      std::make_shared<const trace::Source>(driver::source_of(request_for(question), subject.variant, subject.start));
  for (PropertyResult& property : answer.result.properties) {
    property.question = question.name;
    property.is_advice = question.is_advice && !workshop_.manner.fails_on_advice;
    if (property.verdict != Verdict::Violated) property.timelines.clear();
    for (trace::Timeline& run : property.timelines) {
      run.source = source;
      run.occasion = question.occasion;
    }
    if (property.is_advice && !workshop_.manner.may_show_advice) drop_long_runs(property);
    if (on_violation && property.verdict == Verdict::Violated && !property.is_advice) on_violation(property);
  }
}

Answers Reviewer::ask(std::vector<Question> questions, Budget& budget) {
  std::erase_if(questions, [](const Question& question) { return question.properties.empty(); });
  Answers answers;
  answers.reserve(questions.size());
  for (Question& question : questions) answers.push_back({std::move(question)});
  std::mutex reading;
  side_by_side(workshop_, answers.size(), [&](size_t task) {
    std::unique_lock lock(reading);
    kube::Recipe recipe = read_recipes(request_for(answers[task].question), workshop_.documents).front();
    lock.unlock();
    answer(answers[task], std::move(recipe), budget);
  });
  return answers;
}

// Whether no workload can hinder another, even while all these apps roll out at once.
bool Reviewer::has_room_for(const Question& rollouts, Budget& budget) {
  if (!subject_.may_be_sliced) return false;
  try {
    return workshop_.checker.is_calm(make_subject(read_recipes(request_for(rollouts), workshop_.documents).front()),
                                     budget);
  } catch (const InputError&) {
    return false;
  }
}

// Each question reads the whole input again, but finds most of its slices searched.
std::vector<Question> Reviewer::rollouts(const std::optional<Focus>& focus, Budget& budget) {
  constexpr size_t kMostAskedOneByOne = 64;
  const std::vector<Origin>& apps = questions_.rolling_apps();
  const Question together = questions_.rollout_of(apps);
  if (!focus && apps.size() > kMostAskedOneByOne && has_room_for(together, budget)) return {together};
  const bool asks_all = !focus || (focus->adds_the_hindered && !has_room_for(together, budget));
  std::vector<Question> questions;
  for (const Origin& app : apps) {
    const bool is_in_focus = !focus || focus->workloads.contains(kube::identity_of(app));
    if (!is_in_focus && !asks_all) continue;
    questions.push_back(questions_.rollout_of({app}));
    questions.back().focus = {is_in_focus ? Names{kube::identity_of(app)} : Names{}, true};
  }
  return questions;
}

Answers Reviewer::review(const std::optional<Focus>& focus, Budget& budget, std::vector<Question> also) {
  std::vector<Origin> apps = questions_.rolling_apps();
  std::erase_if(apps, [&](const Origin& app) { return focus && !focus->workloads.contains(kube::identity_of(app)); });
  for (Question& question : questions_.of_the_whole(apps)) {
    question.focus = focus;
    if (!question.is_advice || !wants_advice || wants_advice(question)) also.push_back(std::move(question));
  }
  std::ranges::move(rollouts(focus, budget), std::back_inserter(also));
  return ask(std::move(also), budget);
}

}  // namespace kr::review
