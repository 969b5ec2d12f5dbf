#include "cli/minutes.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "check/merge.hpp"
#include "driver/doubts.hpp"

namespace kr::cli {
namespace {

using check::PropertyResult;
using check::Verdict;

// Last words have little time and less memory, and a long run may be the very thing that took them.
PropertyResult quick_to_tell(const PropertyResult& property) {
  constexpr size_t kMostSteps = 5000;
  size_t steps = 0;
  for (const trace::Timeline& timeline : property.timelines) steps = std::max(steps, timeline.steps.size());
  if (steps <= kMostSteps) return property;
  return {.name = property.name,
          .kind = property.kind,
          .verdict = property.verdict,
          .certified = property.certified,
          .note = fmt::format("by a run of {}, which was too long to write within the limits", counted(steps, "step")),
          .basis = property.basis};
}

void excuse_open_properties(check::Result& result) {
  for (PropertyResult& property : result.properties) {
    if (property.verdict == Verdict::Inconclusive && property.note.empty())
      property.note = "the check was cut short: " + result.stopped;
  }
}

}  // namespace

void Minutes::begin(LastWords words, std::string input) {
  const std::scoped_lock lock(mutex_);
  words_ = std::move(words);
  report_ = {.result = {.stats = {.backend = "interpreter", .threads = 1}}, .sites = {.input = std::move(input)}};
  has_result_ = false;
}

void Minutes::note_heading(report::CheckReport heading, const kube::Subject& subject) {
  const std::scoped_lock lock(mutex_);
  subject_ = &subject;
  heading.result.stats = report_.result.stats;
  report_ = std::move(heading);
}

void Minutes::note_property(const core::Property& property) {
  const std::scoped_lock lock(mutex_);
  std::vector<PropertyResult>& properties = report_.result.properties;
  if (std::ranges::count(properties, property.name, &PropertyResult::name) == 0)
    properties.push_back({property.name, property.kind});
}

void Minutes::note_violation(const PropertyResult& found) {
  check::Result news;
  PropertyResult& property = news.properties.emplace_back(subject_->doubts.empty() ? quick_to_tell(found) : found);
  driver::heed_doubts(*subject_, news, {});
  if (property.verdict != Verdict::Violated) return;
  property = quick_to_tell(property);
  property.undecided.clear();  // The whole run is undecided for all but the offenders.
  const std::scoped_lock lock(mutex_);
  check::Result known{.properties = std::move(report_.result.properties)};
  check::merge_into(known, news);
  report_.result.properties = std::move(known.properties);
}

void Minutes::note_progress(const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  if (has_result_ || progress.states == 0) return;
  report_.result.stats.states = progress.states;
  report_.result.stats.depth = progress.depth;
}

void Minutes::note_result(check::Result& result) {
  std::vector<PropertyResult> properties = std::exchange(result.properties, {});
  check::Result copy = result;
  std::ranges::transform(properties, std::back_inserter(copy.properties), quick_to_tell);
  result.properties = std::move(properties);
  const std::scoped_lock lock(mutex_);
  report_.result = std::move(copy);
  has_result_ = true;
}

void Minutes::restore(check::Result& result) const {
  const std::scoped_lock lock(mutex_);
  const bool is_blank = result.properties.empty();
  for (const PropertyResult& noted : report_.result.properties) {
    const auto own = std::ranges::find(result.properties, noted.name, &PropertyResult::name);
    if (own == result.properties.end()) {
      if (is_blank || noted.verdict == Verdict::Violated) result.properties.push_back(noted);
    } else if (own->verdict == Verdict::Inconclusive && noted.verdict == Verdict::Violated) {
      *own = noted;
    }
  }
  excuse_open_properties(result);
}

Delivery Minutes::last_words(const std::string& why, double seconds) const {
  std::unique_lock lock(mutex_);
  report::CheckReport report = report_;
  const LastWords words = words_;
  lock.unlock();
  if (report.result.stopped.empty()) report.result.stopped = why;
  excuse_open_properties(report.result);
  report.verdict = report.result.verdict();
  report.seconds = seconds;
  return words(std::move(report));
}

bool Clerk::takes(const core::Property& property) {
  if (!Census::takes(property)) return false;
  minutes_.note_property(property);
  return true;
}

// What a slice violates is only a suspicion.
check::Result Clerk::decide(const driver::Piece& piece, const check::Options& options, Budget& budget) {
  check::Options telling = options;
  if (piece.slice_of.empty()) telling.on_violation = [this](const PropertyResult& found) { see_violation(found); };
  return Census::decide(piece, telling, budget);
}

}  // namespace kr::cli
