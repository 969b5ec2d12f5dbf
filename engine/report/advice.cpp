// The lines beside a timeline that say where to look and what to change.
#include "report/page.hpp"

namespace kr::report {
namespace {

std::string located(const Origin& object) {
  return fmt::format("{} {} ({}:{})", object.kind, object.name, object.file, object.line);
}

// The JSON report has the whole of it.
std::string shortened(const std::string& value) {
  constexpr size_t kLongest = 120;
  return value.size() <= kLongest ? value : value.substr(0, std::min(value.rfind(' ', kLongest), kLongest)) + " ...";
}

std::string cited(const Citation& field) {
  if (field.path.empty()) return located(field.object);
  if (!field.value) return fmt::format("{} is not set in {}", field.path, located(field.object));
  return fmt::format("{}: {} of {}", field.path, shortened(*field.value), located(field.object));
}

std::string instruction(const Correction& change) {
  const std::string& path = change.field.path;
  switch (change.operation) {
    case Correction::Operation::Set:
      return path.empty() ? "add the object " + change.value : fmt::format("set {}: {}", path, change.value);
    case Correction::Operation::Append: return fmt::format("add to {}: {}", path, change.value);
    case Correction::Operation::Remove: break;
  }
  return "remove " + (path.empty() ? "the whole object" : path);
}

// One line for what several versions of a field have in common.
std::vector<std::string> instructions(const std::vector<Correction>& changes) {
  std::vector<std::pair<std::string, std::vector<std::string>>> lines;
  for (const Correction& change : changes) {
    const std::string text = instruction(change);
    auto line = std::ranges::find_if(lines, [&](const auto& each) { return each.first == text; });
    if (line == lines.end()) line = lines.insert(line, {text, {}});
    line->second.push_back(fmt::format("{}:{}", change.field.object.file, change.field.object.line));
  }
  std::vector<std::string> texts;
  texts.reserve(lines.size());
  for (const auto& [text, places] : lines) texts.push_back(fmt::format("{} ({})", text, join(places)));
  return texts;
}

void add_fields(std::vector<Fact>& facts, const char* label, const std::vector<Citation>& fields, size_t most) {
  std::vector<const Citation*> distinct;
  for (const Citation& field : fields) {
    const auto repeats = [&](const Citation* earlier) {
      return earlier->path == field.path && earlier->value == field.value &&
             earlier->object.name == field.object.name && earlier->object.kind == field.object.kind;
    };
    if (std::ranges::none_of(distinct, repeats)) distinct.push_back(&field);
  }
  for (size_t i = 0; i < std::min(distinct.size(), most); ++i) {
    const bool cut = i + 1 == most && distinct.size() > most;
    facts.push_back({label, cited(*distinct[i]) + (cut ? fmt::format(", and {} more", distinct.size() - most) : "")});
  }
}

std::string in_words(const Alteration& alteration) {
  const Citation& field = alteration.field;
  const std::string where = located(field.object);
  if (field.path.empty()) return where + (alteration.is_added ? " is new" : " is removed");
  if (!field.value) return fmt::format("{} is removed from {}", field.path, where);
  if (!alteration.old_value) return fmt::format("{}: {} is added to {}", field.path, shortened(*field.value), where);
  if (field.value == alteration.old_value) return fmt::format("{} of {}", field.path, where);
  return fmt::format("{} from {} to {} in {}", field.path, shortened(*alteration.old_value), shortened(*field.value),
                     where);
}

}  // namespace

std::vector<Fact> advice_in(const trace::Timeline& timeline, bool all) {
  constexpr size_t kMostLines = 5;
  constexpr size_t kMostObjects = 4;
  const Advice& advice = timeline.advice;
  std::vector<Fact> facts;
  facts.reserve(advice.alterations.size());
  for (const Alteration& alteration : advice.alterations) facts.push_back({"Changed", in_words(alteration)});
  std::vector<Citation> causes = advice.causes;
  std::erase_if(causes, [&](const Citation& cause) {
    return std::ranges::any_of(advice.alterations, [&](const Alteration& each) {
      return each.field.path == cause.path && is_same_name(each.field.object, cause.object);
    });
  });
  add_fields(facts, "Leads to it", causes, kMostLines);
  if (all || advice.causes.empty())
    add_fields(facts, "May bear on it", advice.suspects, advice.causes.empty() ? kMostLines : 2);
  std::vector<std::string> related;
  for (size_t i = 1; i < timeline.objects.size() && (all || advice.remedies.empty()); ++i) {
    related.push_back(i <= kMostObjects ? located(timeline.objects[i])
                                        : fmt::format("and {} more", timeline.objects.size() - i));
    if (i > kMostObjects) break;
  }
  if (!related.empty()) facts.push_back({"Also involved", join(related)});
  for (const Remedy& remedy : advice.remedies) {
    const Origin& changed = remedy.changes.front().field.object;
    facts.push_back({"Checked remedy",
                     fmt::format("in {} {}, {}{}", changed.kind, changed.name, remedy.description,
                                 remedy.limited ? " (within the scope limits)" : ""),
                     instructions(remedy.changes)});
  }
  if (!advice.note.empty() && (all || advice.remedies.empty())) facts.push_back({"", advice.note});
  return facts;
}

void add_facts(Page& page, const std::vector<Fact>& facts) {
  for (const Fact& fact : facts) {
    page.line("  {}{}{}", fact.label, fact.label.empty() ? "" : ": ", fact.text);
    for (const std::string& item : fact.items) page.line("      {}", item);
  }
}

void add_advice(Page& page, const trace::Timeline& timeline, const std::string& property) {
  Page own;
  add_facts(own, advice_in(timeline, true));
  const std::string& text = own.text;
  if (text.empty()) return;
  const auto [first, is_new] = page.advice_given.emplace(timeline.objects.at(0).name + text, property);
  if (is_new || timeline.advice.remedies.empty() || first->second == property) {
    page.text += text;
  } else {
    page.line("  The same fields and remedies as for {}, above.", first->second);
  }
}

}  // namespace kr::report
