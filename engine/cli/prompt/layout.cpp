#include "cli/prompt/layout.hpp"

#include <iterator>
#include <sstream>

#include "base/text.hpp"
#include "runs/explore/near_miss.hpp"

namespace kr::prompt {

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

void in_right_spelling(Session& session, const std::string& text, const std::string& quantifier,
                       const std::function<void(const std::string&)>& read) {
  try {
    read(text);
  } catch (const InputError& error) {
    if (!is_one_of(error.diagnostic().code, {"syntax", "unknown-name", "type", "type-mismatch", "ambiguous-object"}))
      throw;
    const std::string respelt = explore::respell(*session.stage->design, text, quantifier);
    if (words_of(respelt) == words_of(text)) throw;
    read(respelt);
    session.page.line("Read as: {}", respelt);
  }
}

void add_table(report::Page& page, const explore::Rows& rows, std::string_view indent, size_t most) {
  const size_t left_out = rows.empty() ? 0 : rows.size() - 1 - std::min(rows.size() - 1, most);
  const std::span shown = std::span(rows).first(rows.size() - left_out);
  std::vector<size_t> widths;
  for (const auto& row : shown) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  for (const auto& row : shown) {
    std::string line(indent);
    for (size_t column = 0; column < row.size(); ++column)
      line += fmt::format("{:<{}}   ", row[column], widths[column]);
    page.line("{}", line);
  }
  if (left_out > 0) page.line("{}... and {}", indent, counted(left_out, "more row"));
}

void add_run(Session& session) {
  report::add_timeline(session.page, session.stage->walk.timeline(session.stage->walk.length()));
  add_place(session);
}

void add_place(Session& session) {
  const explore::Walk& walk = session.stage->walk;
  const std::string place = walk.place() == 0 ? "at the start" : fmt::format("after step {}", walk.place());
  const size_t ahead = walk.length() - walk.place();
  session.page.line("You are {}, at +{}{}.", place, format_duration(walk.now()),
                    ahead == 0 ? "" : ", with " + counted(ahead, "step") + " ahead");
  for (const Breach& breach : breaches(session))
    session.page.line("VIOLATED {}   here. {}", breach.property, breach.outcome);
}

std::vector<Breach> breaches(const Session& session) {
  const Stage& stage = *session.stage;
  std::vector<evaluate::Claim*> claims;
  const std::vector<std::string> checked = default_properties(stage);
  for (const core::Property& property : stage.outline().properties) {
    if (property.kind == core::PropertyKind::Invariant && std::ranges::count(checked, property.name) > 0)
      claims.push_back(stage.stepper().claim(property.name));
  }
  for (const auto& [name, fitted] : stage.fitted) claims.push_back(fitted.claim);
  std::vector<Breach> found;
  for (evaluate::Claim* claim : claims) {
    const core::Property& property = claim->outline;
    if (property.kind != core::PropertyKind::Invariant || (property.of_steps && stage.walk.place() == 0)) continue;
    try {
      claim->unmet().each([&](std::span<const core::Int> choice) {
        found.push_back({property.name, claim->outcome(choice), claim->blamed(choice)});
        return false;
      });
    } catch (const InputError&) {
      continue;  // It has no value here, which is for a check to report.
    }
  }
  return found;
}

std::vector<std::string> default_properties(const Stage& stage) {
  if (!stage.subject.properties.empty()) return stage.subject.properties;
  std::vector<std::string> names;
  for (const core::Property& property : stage.outline().properties) {
    if (property.by_default && property.applies) names.push_back(property.name);
  }
  return names;
}

bool merges_steps(const Stage& stage) {
  return stage.subject.has_manifests &&
         std::ranges::any_of(stage.outline().parameters,
                             [](const core::Parameter& each) { return each.name + '=' + each.value == kMergedSteps; });
}

std::vector<std::string> assumptions_of(const Stage& stage) {
  std::vector<std::string> lines = stage.design->arena().assumptions([](size_t) { return true; });
  std::ranges::copy(stage.subject.assumptions, std::back_inserter(lines));
  return lines;
}

}  // namespace kr::prompt
