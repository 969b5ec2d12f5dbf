#include "cli/diff.hpp"

#include <fmt/core.h>

#include <iostream>

#include "base/text.hpp"
#include "cli/diff_manifests.hpp"
#include "cli/publisher.hpp"
#include "cli/terminal.hpp"
#include "cli/trace_files.hpp"
#include "cli/waiving.hpp"
#include "driver/likeness.hpp"
#include "driver/redesign/old_bounds.hpp"
#include "driver/redesign/old_properties.hpp"
#include "kube/objects/references.hpp"
#include "kube/scenario/roster.hpp"

namespace kr::cli {
namespace {

namespace fs = std::filesystem;

// A values file inside one side stands for its counterpart in the other, or a change to it would go unseen.
std::optional<std::string> values_for(const std::string& own, const std::string& other, const std::string& file) {
  std::error_code ignored;
  const fs::path inside = fs::relative(file, other, ignored);
  if (inside.empty() || *inside.begin() == ".." || !fs::exists(file, ignored)) return file;
  const fs::path counterpart = (own / inside).lexically_normal();
  return fs::exists(counterpart, ignored) ? std::optional(counterpart.string()) : std::nullopt;
}

// The command line that would check this side alone.
Arguments arguments_of(Arguments arguments, size_t operand, const Side& side) {
  kube::Request& request = arguments.request;
  for (const std::string& file : std::exchange(request.values, {})) {
    if (auto own = values_for(request.targets.at(operand), request.targets.at(1 - operand), file))
      request.values.push_back(std::move(*own));
  }
  request.values.insert(request.values.end(), side.values.begin(), side.values.end());
  request.targets = {request.targets.at(operand)};
  request.every_variant = !arguments.old_side.variant && !arguments.new_side.variant;
  for (const auto& [name, setting] : side.settings) request.settings[name] = setting;
  if (side.variant) request.variant = side.variant;
  if (side.library) arguments.library = side.library;
  return arguments;
}

struct Examination {
  std::optional<report::CheckReport> report{};  // Unset if there was nothing to check.
  gate::Side side{};
};

// OLD or NEW, with its own library.
class Version {
 public:
  // Standard input, a chart and an overlay are read once, so `documents` has what has been.
  Version(Arguments own, kube::DocumentCache* documents)
      : arguments(std::move(own)),
        files(library_of(arguments)),
        checker(files, arguments.options),
        subjects(documents != nullptr ? kube::load(arguments.request, *documents)
                                      : kube::load(arguments.request, files)) {
    for (kube::Subject& subject : subjects) {
      const std::vector<std::string> declared = property_names(checker.program_of(subject));
      std::ranges::copy_if(declared, std::back_inserter(properties),
                           [&](const std::string& name) { return std::ranges::count(properties, name) == 0; });
      // A property that only one side has, or that applies only there, is a finding and not a mistake.
      subject.skips_inapplicable = true;
      if (arguments.request.properties.empty()) continue;
      std::erase_if(subject.properties,
                    [&](const std::string& name) { return std::ranges::count(declared, name) == 0; });
    }
  }

  // Nothing if the model went wrong, which has then been printed.
  std::optional<Examination> examine(const kube::Subject* subject, Supervisor& supervisor) {
    if (subject == nullptr || (subject->properties.empty() && !arguments.request.properties.empty()))
      return Examination{};
    Clerk census(supervisor.minutes, true);
    std::optional<report::CheckReport> report;
    try {
      report = supervisor.supervise(*subject, arguments, checker,
                                    [&](Budget& budget) { return checker.decide(*subject, census, budget); });
    } catch (const InputError& error) {
      if (error.diagnostic().code != "nothing-to-check") throw;
      return Examination{};
    }
    if (!report) return {};
    report->sites.steps = census.steps();
    const check::Result& result = report->result;
    gate::Side side{.result = result,
                    .gaps = census.gaps(result),
                    .premises = {census.parameters(), result.assumptions, result.limits_reached, subject->ignored},
                    .namesakes = kube::Roster(*subject).namesakes(),
                    .strict = arguments.strict,
                    .objects = subject->cluster ? named_objects(*subject->cluster) : std::vector<Origin>(),
                    .declared = properties};
    return Examination{std::move(report), std::move(side)};
  }

  Arguments arguments;
  Files files;
  driver::Checker checker;
  std::vector<kube::Subject> subjects;
  std::vector<std::string> properties;  // That any variant declares.
};

struct Pairing {
  const kube::Subject* before;
  const kube::Subject* after;
  std::vector<gate::Waiver> waivers{};

  [[nodiscard]] const kube::Subject& either() const { return after != nullptr ? *after : *before; }
};

// By name. A side with no variants is what each new variant came from, or what the first of the old ones became.
std::vector<Pairing> pair_up(const std::vector<kube::Subject>& olds, const std::vector<kube::Subject>& news) {
  const bool by_name = (olds.size() > 1 || news.size() > 1) && !olds[0].variant.empty() && !news[0].variant.empty();
  std::vector<Pairing> pairs;
  for (const kube::Subject& subject : news) {
    const auto earlier = by_name ? std::ranges::find(olds, subject.variant, &kube::Subject::variant) : olds.begin();
    pairs.push_back({earlier == olds.end() ? nullptr : &*earlier, &subject});
  }
  for (const kube::Subject& subject : olds) {
    if (std::ranges::count(pairs, &subject, &Pairing::before) == 0) pairs.push_back({&subject, nullptr});
  }
  return pairs;
}

// A waiver that some variant needs is not stale.
void add_waivers(std::vector<gate::Waiver>& all, const std::vector<gate::Waiver>& more) {
  using enum gate::Waiver::Status;
  for (const gate::Waiver& waiver : more) {
    const auto known = std::ranges::find_if(all, [&](const gate::Waiver& each) {
      return each.written.text == waiver.written.text && same_site(each.written.span, waiver.written.span);
    });
    if (known == all.end()) {
      all.push_back(waiver);
    } else if (waiver.status == Matched || known->status == Stale) {
      *known = waiver;
    }
  }
}

// All that it takes to add one variant to a report, once its sides have been examined.
struct Bout {
  Arguments arguments;  // The new side's.
  report::VariantDiff variant{};
  std::vector<gate::Waiver> waivers{};
  std::string trace_folder{};

  // Returns its text and its traces. `cross_examine` may add to the comparison.
  Delivery add_to(report::DiffReport& report, Examination before, Examination after,
                  const std::function<void(gate::Comparison&)>& cross_examine = {}) {
    std::vector<Delivery::File> traces;
    if (after.report) {
      apply_waivers(*after.report, waivers, arguments, after.side.gaps);
      waivers = after.report->waivers;
      after.side.result = after.report->result;
      traces = trace_files(arguments, *after.report, trace_folder);
    } else {
      gate::match(waivers, after.side.result, {}, {});
    }
    variant.comparison = gate::compare(before.side, after.side, waivers);
    if (cross_examine) cross_examine(variant.comparison);
    conclude(variant.comparison, waivers);
    if (after.report) after.report->waivers = waivers;
    add_waivers(report.waivers, waivers);
    variant.before = std::move(before.report);
    variant.after = std::move(after.report);
    return publish_early(arguments, to_text(report.variants.emplace_back(variant)), std::move(traces));
  }
};

// Without `before`, it is the old side that is being examined, and the new one is never reached.
LastWords cut_short_in(const Arguments& arguments, report::DiffReport report, Bout bout,
                       std::optional<Examination> before = {}, gate::Side known_of_after = {}) {
  return [&arguments, report = std::move(report), bout = std::move(bout), before = std::move(before),
          side = std::move(known_of_after)](const report::CheckReport& so_far) mutable {
    side.result = so_far.result;
    const Examination unreached{.side = {.result = {.stopped = so_far.result.stopped}}};
    Delivery unsent = before ? bout.add_to(report, *before, {so_far, side}) : bout.add_to(report, unreached, unreached);
    return publish(arguments, report, std::move(unsent));
  };
}

class Diff {
 public:
  Diff(const Arguments& arguments, const Arguments& before, const Arguments& after, kube::DocumentCache& documents,
       Supervisor& supervisor)
      : arguments_(arguments),
        supervisor_(supervisor),
        old_(before, before.library == after.library ? &documents : nullptr),
        new_(after, &documents),
        pairs_(pair_up(old_.subjects, new_.subjects)),
        report_{arguments.request.targets[0], arguments.request.targets[1]} {
    old_.arguments.remedies = false;
    for (kube::Subject& subject : old_.subjects) subject.warnings.clear();
  }

  Exit run() {
    read_names();
    const auto is_identical = [&](const Pairing& pair) {
      return pair.before != nullptr && pair.after != nullptr &&
             driver::are_identical(*pair.before, old_.checker, *pair.after, new_.checker);
    };
    if (std::ranges::all_of(pairs_, is_identical)) warn(report_.warnings.emplace_back(report::kIdenticalSides));
    for (const Pairing& pair : pairs_) report_.not_run.push_back(pair.either().variant);
    for (const Pairing& pair : pairs_) {
      if (!report_.variants.empty() && interrupted()) break;
      report_.not_run.erase(report_.not_run.begin());
      if (!compare(pair)) return Exit::BadInput;
    }
    if (report_.verdict() == check::Verdict::Holds) require_something_checked();
    if (report_.not_run.empty()) warn_of_lapsed(report_.waivers, report_.warnings);
    return supervisor_.outlet.close(publish(arguments_, report_));
  }

 private:
  void read_names() {
    std::vector<std::string> known = new_.properties;
    std::ranges::copy_if(old_.properties, std::back_inserter(known),
                         [&](const std::string& name) { return std::ranges::count(new_.properties, name) == 0; });
    for (const std::string& name : arguments_.request.properties) {
      if (std::ranges::count(known, name) > 0) continue;
      refuse("unknown-property", fmt::format("neither side has a property '{}'", name), {},
             suggest_or_list(name, known, "properties"));
    }
    // The old scenario's waivers were for the old design.
    const kube::Subject none{};
    for (Pairing& pair : pairs_)
      pair.waivers = read_waivers(pair.after != nullptr ? *pair.after : none, arguments_, known);
  }

  Bout bout_for(const Pairing& pair) {
    const auto variant_of = [](const kube::Subject* subject) {
      return subject == nullptr ? std::nullopt : std::optional(subject->variant);
    };
    Version& version = pair.after != nullptr ? new_ : old_;
    return {new_.arguments,
            {.scenario = pair.either().scenario,
             .old_variant = variant_of(pair.before),
             .new_variant = variant_of(pair.after),
             .input = sites_of(pair.either(), version.arguments, version.checker).input,
             .verbose = arguments_.verbose},
            pair.waivers,
            pairs_.size() > 1 ? pair.either().variant : ""};
  }

  bool compare(const Pairing& pair) {
    Bout bout = bout_for(pair);
    supervisor_.if_cut_short(cut_short_in(arguments_, report_, bout));
    std::optional<Examination> before = old_.examine(pair.before, supervisor_);
    if (before && pair.after != nullptr) {
      // Its own premises are not known until it ends, so none is said to have changed.
      const gate::Side known{.premises = before->side.premises, .namesakes = kube::Roster(*pair.after).namesakes()};
      supervisor_.if_cut_short(cut_short_in(arguments_, report_, bout, before, known));
    }
    std::optional<Examination> after = before ? new_.examine(pair.after, supervisor_) : std::nullopt;
    if (!before || !after) {
      std::cerr << "That is on the " << (before ? "new" : "old") << " side.\n";
      return false;
    }
    const auto cross_examine = [&](gate::Comparison& comparison) {
      if (!before->report || !after->report) return;
      const redesign::Side was{*pair.before, old_.files, old_.checker, old_.arguments.options, before->report->result};
      const redesign::Side is{*pair.after, new_.files, new_.checker, new_.arguments.options, after->report->result};
      supervisor_.spend([&](Budget& budget) {
        hold_to_old_properties(was, is, comparison, budget);
        hold_to_old_bounds(was, is, comparison, budget);
      });
    };
    supervisor_.outlet.send(bout.add_to(report_, *before, *after, cross_examine));
    return true;
  }

  void require_something_checked() const {
    std::set<std::string> checked;
    for (const report::VariantDiff& variant : report_.variants) {
      for (const gate::Change& change : variant.comparison.changes) checked.insert(change.finding.property.name);
    }
    for (const std::string& name : arguments_.request.properties) {
      if (!checked.contains(name)) refuse("inapplicable-property", name + " applies to neither side");
    }
    if (checked.empty()) refuse("nothing-to-check", "neither side has a property to check");
  }

  const Arguments& arguments_;
  Supervisor& supervisor_;
  Version old_;
  Version new_;
  std::vector<Pairing> pairs_;
  report::DiffReport report_;
};

}  // namespace

Exit run_diff(const Arguments& arguments, Supervisor& supervisor) {
  if (std::ranges::count(arguments.request.targets, "-") > 1)
    refuse("usage", "only one side can come from standard input");
  const std::vector<std::string>& targets = arguments.request.targets;
  supervisor.if_cut_short(cut_short_in(arguments, {targets[0], targets[1]},
                                       {arguments, {.old_variant = "", .new_variant = "", .input = targets[1]}}));
  const Arguments before = arguments_of(arguments, 0, arguments.old_side);
  const Arguments after = arguments_of(arguments, 1, arguments.new_side);
  const Files files = library_of(after);
  review::Workshop workshop(files, after.options, {.fails_on_advice = after.fails_on_advice, .may_show_advice = true});
  if (asks_no_question(before, after, workshop.documents)) return diff_manifests(before, after, workshop, supervisor);
  return Diff(arguments, before, after, workshop.documents, supervisor).run();
}

}  // namespace kr::cli
