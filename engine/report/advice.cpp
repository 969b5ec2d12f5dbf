// The lines under a timeline that say where to look and what to change.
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
void add_changes(Page& page, const std::vector<Correction>& changes) {
  std::vector<std::pair<std::string, std::vector<std::string>>> lines;
  for (const Correction& change : changes) {
    const std::string text = instruction(change);
    auto line = std::ranges::find_if(lines, [&](const auto& each) { return each.first == text; });
    if (line == lines.end()) line = lines.insert(line, {text, {}});
    line->second.push_back(fmt::format("{}:{}", change.field.object.file, change.field.object.line));
  }
  for (const auto& [text, places] : lines) page.line("      {} ({})", text, join(places));
}

void add_fields(Page& page, std::string_view label, const std::vector<Citation>& fields, size_t most) {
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
    page.line("  {}: {}{}", label, cited(*distinct[i]),
              cut ? fmt::format(", and {} more", distinct.size() - most) : "");
  }
}

std::string advice_text(const trace::Timeline& timeline) {
  constexpr size_t kMostLines = 5;
  constexpr size_t kMostObjects = 4;
  const Advice& advice = timeline.advice;
  Page page;
  std::vector<std::string> related;
  for (size_t i = 1; i < timeline.objects.size(); ++i) {
    related.push_back(i <= kMostObjects ? located(timeline.objects[i])
                                        : fmt::format("and {} more", timeline.objects.size() - i));
    if (i > kMostObjects) break;
  }
  if (!related.empty()) page.line("  Also involved: {}", join(related));
  add_fields(page, "Leads to it", advice.causes, kMostLines);
  add_fields(page, "May bear on it", advice.suspects, advice.causes.empty() ? kMostLines : 2);
  for (const Remedy& remedy : advice.remedies) {
    const Origin& changed = remedy.changes.front().field.object;
    page.line("  Checked remedy: in {} {}, {}{}", changed.kind, changed.name, remedy.description,
              remedy.limited ? " (within the scope limits)" : "");
    add_changes(page, remedy.changes);
  }
  if (!advice.note.empty()) page.line("  {}", advice.note);
  return page.text;
}

}  // namespace

void add_advice(Page& page, const trace::Timeline& timeline, const std::string& property) {
  const std::string text = advice_text(timeline);
  if (text.empty()) return;
  const auto [first, is_new] = page.advice_given.emplace(timeline.objects.at(0).name + text, property);
  if (is_new || timeline.advice.remedies.empty() || first->second == property) {
    page.text += text;
  } else {
    page.line("  The same fields and remedies as for {}, above.", first->second);
  }
}

}  // namespace kr::report
