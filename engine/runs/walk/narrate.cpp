#include "runs/walk/narrate.hpp"

#include "base/text.hpp"
#include "check/trace/dependence.hpp"
#include "check/trace/narrate.hpp"
#include "check/trace/staleness.hpp"

namespace kr::walk {
namespace {

using evaluate::Column;
using evaluate::Family;
using evaluate::Said;
using evaluate::Write;
using Writes = std::vector<Write>;
using Cell = std::pair<const Column*, Int>;

bool has_cell(const Writes& writes, const Write& write) {
  return std::ranges::any_of(writes,
                             [&](const Write& each) { return each.column == write.column && each.cell == write.cell; });
}

// A loop over every object of a cluster may say something of each. Then only those that the step changed are of note.
std::vector<std::string> worth_telling(const std::vector<Said>& said, const Writes& writes) {
  constexpr size_t kFew = 4;
  const auto is_changed = [&](const evaluate::Member& member) {
    return std::ranges::any_of(writes, [&](const Write& write) {
      return std::ranges::any_of(write.column->axes, [&](const Column::Axis& axis) {
        return axis.type == member.type && axis.index_at(write.cell) == member.value;
      });
    });
  };
  std::vector<std::string> sentences;
  for (const auto& [text, rounds] : said) {
    if (said.size() <= kFew || std::ranges::all_of(rounds, is_changed)) sentences.push_back(text);
  }
  return sentences;
}

struct Relapses {
  std::vector<size_t> steps;
  bool was_met = false;

  // In each state of a run in turn.
  void see(const Finding& finding, size_t state) {
    if (finding.claim == nullptr || finding.claim->outline.claim != core::Claim::EventuallyAlways ||
        state < finding.loop_start.value_or(SIZE_MAX) || state > finding.steps)
      return;
    const bool is_met = finding.claim->met().holds(finding.choice);
    if (state > *finding.loop_start && trace::is_a_relapse(finding.claim->outline, was_met, is_met))
      steps.push_back(state - 1);
    was_met = is_met;
  }
};

class Narrator {
 public:
  Narrator(Walker& walker, const IsBackground& is_background, bool finds_dependence)
      : walker_(walker), stepper_(walker.stepper), is_background_(is_background) {
    if (finds_dependence) ledger_.emplace();
  }

  // In the state before the step, each in turn.
  void tell(size_t index) {
    note_lags(index);
    const Instance instance = walker_.steps()[index];
    const core::Action action = stepper_.label(instance);
    std::vector<Said> said;
    stepper_.take(instance, &said);
    written_ = stepper_.changes(index, index + 1);
    stepper_.undo();

    trace::Step step{.actor = action.actor, .action = action.name, .id = action.id};
    for (const Write& write : written_) {
      if (write.column->bookkeeping) continue;
      step.changes.push_back(change(write, write.after));
      if (changed_.insert({write.column, write.cell}).second) firsts_.emplace_back(index, change(write, write.before));
    }
    trace::Lag caught_up = catching_up(instance);
    const std::vector<std::string> sentences = worth_telling(said, written_);
    step.text = sentences.empty() ? caught_up.text : join(sentences, "; ");
    if (step.text.empty()) step.text = trace::plain_text(action, step.changes);
    step.delivers = std::move(caught_up.steps);
    step.background = is_background_(instance, written_)
                          .value_or(!step.delivers.empty() && std::ranges::all_of(step.delivers, [&](size_t earlier) {
                            return steps_[earlier].background;
                          }));
    step.unforced = action.fairness == core::Fairness::None;
    if (!step.background) add_stale_view(instance, step);
    if (!step.background && ++foreground_ > trace::Ledger::kMostSteps) ledger_.reset();
    if (ledger_) add_needs(instance, step);
    steps_.push_back(std::move(step));
  }

  [[nodiscard]] trace::Timeline timeline(const Finding& finding) const {
    trace::Timeline timeline{.start = start(),
                             .steps = {steps_.begin(), steps_.begin() + static_cast<Int>(finding.steps)},
                             .shortest = false,
                             .loop_start = finding.loop_start,
                             .round_time = finding.round_time,
                             .waiting_from = finding.waiting_from,
                             .worst_case = finding.worst_case};
    if (finding.blamed) timeline.objects.push_back(*finding.blamed);
    for (const auto& [step, first] : firsts_) {
      if (step < finding.steps) timeline.state.push_back(first);
    }
    std::vector<size_t> of_note = finding.counted;
    if (!finding.loop_start && finding.steps > 0) of_note.push_back(finding.steps - 1);
    if (const size_t began = finding.waiting_from.value_or(0); began > 0) of_note.push_back(began - 1);
    for (size_t index = 0; index < finding.steps; ++index) {
      timeline.steps[index].time = finding.times[index + 1];
      std::ranges::copy(timeline.steps[index].lacks, std::back_inserter(of_note));
    }
    for (const size_t index : of_note) timeline.steps[index].background = false;
    int count = 0;
    for (const size_t index : finding.counted) timeline.steps[index].count = ++count;
    return timeline;
  }

  // In that state, which is the finding's last or the one before.
  std::optional<std::vector<size_t>> grounds(const Finding& finding, size_t state) {
    if (!ledger_) return {};
    const auto standing = [&](const trace::Ledger::Values& earlier) {
      std::optional<std::tuple<bool, bool, std::string>> found;
      supposing(writes_of(earlier), [&] {
        if (state == finding.steps) {
          stepper_.suppose({});  // So that `old` is as supposed too.
        } else if (!takes(walker_.steps()[state])) {
          return;
        }
        evaluate::Claim& claim = *finding.claim;
        const bool is_liveness = claim.outline.kind == core::PropertyKind::Liveness;
        found = std::tuple{is_liveness && claim.waiting().holds(finding.choice), claim.met().holds(finding.choice),
                           join(claim.values(finding.choice, false))};
      });
      return found;
    };
    const auto as_it_is = standing({});
    return ledger_->causes([&](const trace::Ledger::Values& earlier) { return standing(earlier) != as_it_is; });
  }

 private:
  struct Missed {
    Int source;
    size_t step;  // That last changed it, from 1; or 0 if it is the cache that changed.
  };

  [[nodiscard]] trace::Change change(const Write& write, Int value) const {
    return {stepper_.name_of(*write.column, write.cell), stepper_.spell(write.column->type, value)};
  }

  [[nodiscard]] std::vector<trace::Change> start() const {
    const std::vector<Writes>& starts = stepper_.starts();
    std::map<Cell, std::pair<Write, size_t>> alike;  // As this start has each cell, and how many others set it so.
    for (const Write& write : starts[walker_.initial()]) alike.try_emplace({write.column, write.cell}, write, 0);
    Writes order;
    for (const Writes& other : starts) {
      for (const Write& write : other) {
        auto& [own, count] =
            alike
                .try_emplace({write.column, write.cell}, Write{write.column, write.cell, write.before, write.before}, 0)
                .first->second;
        if (!has_cell(order, own) && starts.size() > 1) order.push_back(own);
        count += own.after == write.after ? 1 : 0;
      }
    }
    std::vector<trace::Change> apart;
    for (const Write& write : order) {
      if (!write.column->bookkeeping && alike.at({write.column, write.cell}).second < starts.size())
        apart.push_back(change(write, write.after));
    }
    return apart;
  }

  void note_lags(size_t state) {
    lags_.clear();
    for (int family = 0; family < std::ssize(stepper_.families()); ++family) {
      if (stepper_.families()[family].role != Family::Role::Sync) continue;
      stepper_.each_enabled(family,
                            [&](Instance sync, std::span<const Int>) { return lags_.try_emplace(sync).second; });
    }
    const std::map<Cell, Missed> before = std::exchange(missed_, {});
    for (auto& [sync, cells] : lags_) {
      cells = stepper_.lag(sync);
      for (const Write& lag : cells) {
        const auto known = before.find({lag.column, lag.cell});
        const bool same = known != before.end() && known->second.source == lag.after;
        missed_[{lag.column, lag.cell}] = same ? known->second : Missed{lag.after, has_cell(written_, lag) ? 0 : state};
      }
    }
  }

  [[nodiscard]] trace::Lag missed_steps(const Writes& cells) const {
    std::set<size_t> numbers;
    for (const Write& lag : cells) numbers.insert(missed_.at({lag.column, lag.cell}).step);
    numbers.erase(0);
    return trace::lag_behind(numbers);
  }

  [[nodiscard]] trace::Lag catching_up(Instance instance) const {
    const Family& family = stepper_.families()[instance.family];
    if (family.role == Family::Role::Older) return {trace::gets_older_version(family.owner), {}};
    if (family.role != Family::Role::Sync) return {};
    const trace::Lag missed = missed_steps(lags_.at(instance));
    return {trace::catches_up(family.owner, missed), missed.steps};
  }

  void supposing(const Writes& cells, const std::function<void()>& look) {
    const size_t depth = stepper_.steps();
    stepper_.suppose(cells);
    try {
      look();
    } catch (const InputError&) {
      // No run need reach the supposed state, so an error there is none of the model's.
    }
    while (stepper_.steps() > depth) stepper_.undo();
  }

  bool takes(Instance instance) {
    return stepper_.is_enabled(instance) && stepper_.take(instance).kind == evaluate::Ending::Kind::Done;
  }

  // What the step would change, unless it could not be taken.
  std::optional<Writes> writes_supposing(Instance instance, const Writes& cells) {
    std::optional<Writes> writes;
    supposing(cells, [&] {
      if (takes(instance)) writes = stepper_.changes(stepper_.steps() - 1, stepper_.steps());
    });
    return writes;
  }

  [[nodiscard]] Writes writes_of(const trace::Ledger::Values& values) const {
    Writes writes;
    for (const auto& [cell, value] : values) {
      Column* column = columns_.at(cell.first);
      writes.push_back({column, cell.second, column->at(cell.second), value});
    }
    return writes;
  }

  // Whether some cell that the step changes, there or here, would end up with another value.
  bool goes_otherwise(Instance instance, const Writes& earlier) {
    const std::optional<Writes> otherwise = writes_supposing(instance, earlier);
    if (!otherwise) return true;
    const auto value_after = [](const Write& place, std::initializer_list<const Writes*> latest_first) {
      for (const Writes* writes : latest_first) {
        for (const Write& write : *writes) {
          if (write.column == place.column && write.cell == place.cell) return write.after;
        }
      }
      return place.column->at(place.cell);
    };
    const auto differs = [&](const Write& place) {
      return value_after(place, {&written_}) != value_after(place, {&*otherwise, &earlier});
    };
    return std::ranges::any_of(written_, differs) || std::ranges::any_of(*otherwise, differs);
  }

  void add_needs(Instance instance, trace::Step& step) {
    const bool relays = stepper_.families()[instance.family].role == Family::Role::Sync;
    if (!relays && !step.background) {
      step.needs = ledger_->causes(
          [&](const trace::Ledger::Values& earlier) { return goes_otherwise(instance, writes_of(earlier)); });
    }
    for (const Write& write : written_) {
      std::optional<size_t> author = step.background || relays ? std::nullopt : std::optional(steps_.size());
      const auto source = missed_.find({write.column, write.cell});
      if (relays && source != missed_.end() && source->second.step > 0 && !steps_[source->second.step - 1].background)
        author = source->second.step - 1;
      columns_[write.column->id] = write.column;
      ledger_->note({write.column->id, write.cell}, write.before, write.after, write.column->bookkeeping, author);
    }
  }

  bool goes_otherwise_if_fresh(Instance instance, const Writes& cells) {
    std::optional<Writes> otherwise = writes_supposing(instance, cells);
    if (!otherwise) return true;
    Writes as_it_was = written_;
    for (Writes* writes : {&as_it_was, &*otherwise})
      std::erase_if(*writes, [&](const Write& write) { return has_cell(cells, write); });
    return as_it_was != *otherwise;
  }

  void add_stale_view(Instance instance, trace::Step& step) {
    constexpr size_t kMostTriedAlone = 32;
    std::vector<std::string> notes;
    std::set<size_t> lacked;
    for (const auto& [sync, cells] : lags_) {
      const core::Action watch = stepper_.label(sync);
      if (cells.empty() || (watch.name == step.action && watch.actor == step.actor) ||
          !goes_otherwise_if_fresh(instance, cells))
        continue;
      Writes decisive;
      for (const Write& cell : cells) {
        if (cells.size() <= kMostTriedAlone && goes_otherwise_if_fresh(instance, {cell})) decisive.push_back(cell);
      }
      const trace::Lag missed = missed_steps(decisive.empty() ? cells : decisive);
      notes.push_back(trace::lacking(step.actor, watch.actor, watch.name, missed));
      lacked.insert(missed.steps.begin(), missed.steps.end());
    }
    step.stale = join(notes, "; ");
    step.lacks = {lacked.begin(), lacked.end()};
  }

  Walker& walker_;
  evaluate::Stepper& stepper_;
  const IsBackground& is_background_;
  std::vector<trace::Step> steps_;
  Writes written_;  // By the last step that was told.
  std::set<Cell> changed_;
  std::vector<std::pair<size_t, trace::Change>> firsts_;  // Each with the step that first changes it.
  std::map<Instance, Writes> lags_;
  std::map<Cell, Missed> missed_;
  std::optional<trace::Ledger> ledger_;  // Background steps are nobody's cause.
  std::map<int, Column*> columns_;       // Those in the ledger.
  size_t foreground_ = 0;
};

}  // namespace

std::vector<trace::Timeline> narrate(Walker& walker, const std::vector<Finding>& findings,
                                     const IsBackground& is_background) {
  if (findings.empty()) return {};
  const size_t longest = std::ranges::max_element(findings, {}, &Finding::steps)->steps;
  Narrator narrator(walker, is_background, findings.front().claim != nullptr);
  std::vector<Relapses> relapses(findings.size());
  std::vector<std::optional<std::vector<size_t>>> grounds(findings.size());
  std::vector<trace::Timeline> timelines(findings.size());
  walker.revisit(0, [&](size_t state) {
    for (size_t i = 0; i < findings.size(); ++i) {
      const Finding& finding = findings[i];
      relapses[i].see(finding, state);
      if (finding.claim != nullptr && state == trace::state_for_grounds(finding.steps, finding.loop_start.has_value()))
        grounds[i] = narrator.grounds(finding, state);
      if (finding.steps != state) continue;
      timelines[i] = narrator.timeline(finding);
      if (finding.claim == nullptr) continue;
      timelines[i].outcome = finding.claim->outcome(finding.choice);
      timelines[i].grounds = std::move(grounds[i]);
      if (timelines[i].grounds) std::ranges::copy(relapses[i].steps, std::back_inserter(*timelines[i].grounds));
    }
    if (state < longest) narrator.tell(state);
  });
  return timelines;
}

std::string words_for(evaluate::Stepper& stepper, Instance instance) {
  std::vector<Said> said;
  if (stepper.take(instance, &said).kind != evaluate::Ending::Kind::Done) return {};
  const Writes writes = stepper.changes(stepper.steps() - 1, stepper.steps());
  stepper.undo();
  if (const std::vector<std::string> sentences = worth_telling(said, writes); !sentences.empty())
    return join(sentences, "; ");
  const Family& family = stepper.families()[instance.family];
  if (family.role == Family::Role::Older) return trace::gets_older_version(family.owner);
  if (family.role == Family::Role::Sync) return trace::catches_up(family.owner, trace::lag_behind({}));
  std::vector<trace::Change> changes;
  for (const auto& [column, cell, before, after] : writes) {
    if (!column->bookkeeping) changes.push_back({stepper.name_of(*column, cell), stepper.spell(column->type, after)});
  }
  return trace::plain_text(stepper.label(instance), changes);
}

}  // namespace kr::walk
