#include "driver/checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "check/agenda.hpp"
#include "check/check.hpp"
#include "check/merge.hpp"
#include "driver/shrinking.hpp"
#include "language/compile/compile.hpp"
#include "language/syntax/program.hpp"

namespace kr::driver {
namespace {

// Timelines and limits speak of pods and workloads. What else the library says is the same for parts of one shape.
bool names_no_object(const check::Result& result) {
  return result.limits_reached.empty() && result.stopped.empty() &&
         std::ranges::all_of(result.properties,
                             [](const check::PropertyResult& property) { return property.timelines.empty(); });
}

// Those of the chosen, or else of the defaults, that apply and that the method takes. An unknown name stays, to be
// refused.
std::vector<std::string> applicable(const core::Model& model, Method& method, std::vector<std::string> chosen) {
  if (chosen.empty()) {
    for (const core::Property& property : model.properties) {
      if (property.by_default) chosen.push_back(property.name);
    }
  }
  std::erase_if(chosen, [&](const std::string& name) {
    const auto property = std::ranges::find(model.properties, name, &core::Property::name);
    return property != model.properties.end() && !(method.takes(*property) && property->applies);
  });
  return chosen;
}

class BySearch : public Method {
 public:
  bool takes(const core::Property& /*property*/) override { return true; }
  check::Result decide(const kube::Part& /*part*/, const core::Model& model, const check::Options& options,
                       Budget& budget) override {
    return check::check(model, options, budget);
  }
};

class Round {
 public:
  Round(Checker& checker, const kube::Subject& subject, Method& method, check::Options options, Budget& budget)
      : checker_(checker), subject_(subject), method_(method), options_(std::move(options)), budget_(budget) {}

  check::Result run() {
    for (const kube::Part& part : subject_.parts) {
      if (!reuse(part)) search(part);
      if (total_ && total_->error) return std::move(*total_);
    }
    return conclude();
  }

 private:
  bool reuse(const kube::Part& part) {
    const auto known = reusable_.find(part.shape);
    if (known == reusable_.end()) return false;
    if (known->second && total_) {
      ++total_->stats.parts;
      ++total_->stats.repeated_parts;
    }
    return true;
  }

  void search(const kube::Part& part) {
    if (model_ && budget_.exhausted()) {
      ++not_reached_;
      return;
    }
    if (part.too_large) return give_up(part, *part.too_large);
    try {
      model_ = checker_.model_of(subject_, part);
    } catch (const InputError& error) {
      if (error.diagnostic().code != "too-large" || !subject_.has_manifests) throw;
      if (model_) return give_up(part, error.diagnostic());
      if (!subject_.models.empty()) throw;
      refuse(
          "too-large", too_large(part, error.diagnostic()), {},
          "these can affect each other; give fewer workloads or Nodes, or ask about fewer events and faults at once");
    }
    options_.properties = applicable(*model_, method_, subject_.properties);
    if (options_.properties.empty()) {
      reusable_[part.shape] = false;
      return;
    }
    check::Result result = method_.decide(part, *model_, options_, budget_);
    budget_.carry(result.stats.states);
    if (result.growth)
      std::ranges::copy(ways_to_shrink(checker_, subject_, part, *model_), std::back_inserter(result.growth->advice));
    if (names_no_object(result)) reusable_[part.shape] = true;
    if (!result.stopped.empty() && subject_.parts.size() > 1) result.stopped += ", in the part with " + describe(part);
    if (!total_ || result.error) {
      total_ = std::move(result);
    } else {
      check::merge_into(*total_, result);
    }
  }

  static std::string too_large(const kube::Part& part, const Diagnostic& why) {
    return fmt::format("the part with {} is too large to check ({})", describe(part), why.message);
  }

  void give_up(const kube::Part& part, const Diagnostic& why) { gaps_.push_back(too_large(part, why)); }

  [[nodiscard]] std::string why_exhausted() const {
    try {
      budget_.check();
    } catch (const Stopped& stopped) {
      return stopped.what();
    }
    return {};
  }

  check::Result conclude() {
    const core::Model& model = model_.value();
    check::Result total = std::move(total_).value_or(check::Result{.stats = {.backend = "interpreter", .parts = 0}});
    if (not_reached_ > 0) {
      gaps_.insert(gaps_.begin(),
                   fmt::format("{}, with {} still to check", total.stopped.empty() ? why_exhausted() : total.stopped,
                               counted(not_reached_, "part")));
    } else if (!gaps_.empty() && !total.stopped.empty()) {
      gaps_.insert(gaps_.begin(), total.stopped);
    }
    for (const std::string& name : subject_.properties) {
      if (subject_.skips_inapplicable) break;
      if (std::ranges::count(total.properties, name, &check::PropertyResult::name) > 0) continue;
      const auto property = std::ranges::find(model.properties, name, &core::Property::name);
      if (property != model.properties.end() && !method_.takes(*property)) continue;
      // This refuses it, unless it may apply to a part that was not checked.
      if (gaps_.empty() || property == model.properties.end()) check::select_properties(model, {name});
      total.properties.push_back({name, property->kind});
    }
    if (gaps_.empty() && total.properties.empty()) check::select_properties(model, {});
    if (!gaps_.empty()) check::leave_open(total, abridged(gaps_, "; "));

    std::vector<std::string> order = subject_.properties;
    for (const core::Property& property : model.properties) order.push_back(property.name);
    std::ranges::sort(total.properties, {},
                      [&](const check::PropertyResult& property) { return std::ranges::find(order, property.name); });
    return total;
  }

  Checker& checker_;
  const kube::Subject& subject_;
  Method& method_;
  check::Options options_;
  Budget& budget_;
  std::optional<core::Model> model_;  // The latest. All have the same properties, whether or not they apply.
  std::optional<check::Result> total_;
  std::map<std::string, bool> reusable_;  // By shape: whether any property applied.
  std::vector<std::string> gaps_;
  size_t not_reached_ = 0;
};

}  // namespace

const syntax::Program& Checker::program_of(const kube::Subject& subject) {
  std::vector<Path> roots;
  if (subject.has_manifests) {
    roots.push_back({"models/kubernetes.kr", true});
    std::ranges::copy_if(files_.list({"properties", true}), std::back_inserter(roots),
                         [](const Path& path) { return path.name.extension() == ".kr"; });
  }
  roots.insert(roots.end(), subject.models.begin(), subject.models.end());
  auto program = std::ranges::find_if(programs_, [&](const auto& entry) { return entry.first == roots; });
  if (program == programs_.end()) program = programs_.emplace(program, roots, syntax::load_program(roots, files_));
  return program->second;
}

core::Model Checker::model_of(const kube::Subject& subject, const kube::Part& part, const Variation& variation) {
  Variation chosen = variation;
  chosen.trusts_library = is_library_built_in_;
  return compile::compile(program_of(subject), subject.settings, part.inputs, chosen);
}

core::Model Checker::outline_of(const kube::Subject& subject) {
  core::Model outline = model_of(subject, subject.parts.front());
  std::set<std::string> shapes{subject.parts.front().shape};
  for (const kube::Part& part : subject.parts) {
    if (part.too_large || !shapes.insert(part.shape).second) continue;
    const core::Model model = model_of(subject, part);
    for (size_t i = 0; i < model.properties.size(); ++i)
      outline.properties.at(i).applies |= model.properties[i].applies;
  }
  return outline;
}

check::Result Checker::check(const kube::Subject& subject, Budget& budget) {
  BySearch method;
  return decide(subject, method, budget);
}

check::Result Checker::decide(const kube::Subject& subject, Method& method, Budget& budget) {
  check::Result result = Round(*this, subject, method, options_, budget).run();
  result.assumptions.insert(result.assumptions.end(), subject.assumptions.begin(), subject.assumptions.end());
  result.warnings.insert(result.warnings.begin(), subject.warnings.begin(), subject.warnings.end());
  result.limits_reached.insert(result.limits_reached.end(), subject.limits.begin(), subject.limits.end());
  return result;
}

}  // namespace kr::driver
