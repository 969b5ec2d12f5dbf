#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "base/text.hpp"
#include "kube/objects/events.hpp"

namespace kr::kube {
namespace {

struct EventForm {
  std::string_view word;
  EventKind kind;
  std::string_view needs;
  std::string_view usage;
};

constexpr std::array<EventForm, 7> kEventForms{
    {{"apply", EventKind::Applies, "a file", "apply:FILE"},
     {"sync", EventKind::Applies, "a file or a folder", "sync:TARGET"},
     {"restart", EventKind::Applies, "an app", "restart:KIND/NAME"},
     {"drain", EventKind::Drains, "a node", "drain:NODE, drain:any or drain:each"},
     {"taint", EventKind::Taints, "a node, a key and an effect", "taint:NODE:KEY[=VALUE]:EFFECT"},
     {"scale", EventKind::Scales, "an object and a count", "scale:KIND/NAME=N"},
     {"delete", EventKind::Deletes, "an object", "delete:KIND/NAME"}}};

[[noreturn]] void refuse_form(const EventForm& form, const Span& span) {
  refuse("bad-event", fmt::format("the event {} needs {}", form.word, form.needs), span,
         fmt::format("write {}", form.usage));
}

void split_taint(const EventForm& form, Event& event) {
  const std::string text = event.target;
  const size_t first = text.find(':');
  const size_t last = text.rfind(':');
  if (first == last || text.find(':', first + 1) != last) refuse_form(form, event.span);
  const std::string label = text.substr(first + 1, last - first - 1);
  const size_t equals = label.find('=');
  const Taint taint{label.substr(0, equals), equals == std::string::npos ? "" : label.substr(equals + 1),
                    text.substr(last + 1)};
  event.target = text.substr(0, first);
  if (event.target.empty() || taint.key.empty()) refuse_form(form, event.span);
  const std::vector<std::string> effects{"NoSchedule", "NoExecute", "PreferNoSchedule"};
  if (std::ranges::find(effects, taint.effect) == effects.end()) {
    refuse("bad-event", fmt::format("a taint's effect cannot be '{}'", taint.effect), event.span,
           suggest_or_list(taint.effect, effects, "effects"));
  }
  event.taint = taint;
}

void split_count(const EventForm& form, Event& event) {
  const size_t equals = event.target.rfind('=');
  if (equals == std::string::npos) refuse_form(form, event.span);
  const std::string text = event.target.substr(equals + 1);
  const std::optional<std::int64_t> count = parse_integer(text);
  if (!count || *count < 0 || *count > std::numeric_limits<std::int32_t>::max()) {
    refuse("bad-event", fmt::format("'{}' is not a count of replicas", text), event.span,
           fmt::format("write {}", form.usage));
  }
  event.replicas = *count;
  event.target.resize(equals);
}

}  // namespace

Event read_event(const Setting& request) {
  const size_t colon = request.text.find(':');
  const std::string word = request.text.substr(0, colon);
  const auto* const form = std::ranges::find(kEventForms, word, &EventForm::word);
  if (form == kEventForms.end()) {
    std::vector<std::string> words;
    words.reserve(kEventForms.size());
    for (const EventForm& known : kEventForms) words.emplace_back(known.word);
    refuse("unknown-event", fmt::format("there is no event '{}'", word), request.span,
           suggest_or_list(word, words, "events"));
  }
  const std::string rest = colon == std::string::npos ? "" : request.text.substr(colon + 1);
  if (rest.empty()) refuse_form(*form, request.span);
  if (word == "apply" || word == "sync") return {.file = rest, .span = request.span, .prunes = word == "sync"};
  Event event{.span = request.span, .kind = form->kind, .target = rest};
  if (event.kind == EventKind::Taints) split_taint(*form, event);
  if (event.kind == EventKind::Scales) split_count(*form, event);
  return event;
}

}  // namespace kr::kube
