#include "check/trace/saved.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <nlohmann/json.hpp>

#include "base/direction.hpp"
#include "base/files.hpp"
#include "base/output.hpp"

namespace kr::trace {
namespace {

using Document = nlohmann::ordered_json;

constexpr int kTraceVersion = 1;
constexpr const char* kTraceFormat = "kuberace-trace";
constexpr std::array kRoles{"counterexample", "witness", "worst_case", "run"};

enum class Presence : std::uint8_t { Required, Optional };

// Each of these names a record's fields once, for writing and for reading.
template <class Visit>
void fields(Change& change, Visit field) {
  field("variable", change.variable);
  field("value", change.value);
}

template <class Visit>
void fields(Origin& origin, Visit field) {
  field("kind", origin.kind);
  field("name", origin.name);
  field("namespace", origin.name_space);
  field("file", origin.file);
  field("line", origin.line);
}

template <class Visit>
void fields(Step& step, Visit field) {
  field("actor", step.actor);
  field("action", step.action);
  field("id", step.id);
  field("time_ms", step.time);
  field("text", step.text);
  field("stale", step.stale);
  field("lacks", step.lacks);
  field("delivers", step.delivers);
  field("count", step.count);
  field("background", step.background, Presence::Optional);
  field("needs", step.needs, Presence::Optional);
  field("unforced", step.unforced, Presence::Optional);
  field("changes", step.changes);
}

template <class Visit>
void fields(Source& source, Visit field) {
  field("targets", source.targets);
  field("directory", source.directory);
  field("variant", source.variant);
  field("set", source.settings);
  field("library", source.library);
  field("kubernetes", source.kubernetes);
  field("autoscaler", source.autoscaler);
  field("faults", source.faults);
  field("events", source.events);
  field("start", source.start, Presence::Optional);
  field("nodes", source.nodes);
  field("workloads", source.workloads);
  field("namespace", source.name_space, Presence::Optional);
  field("self_contained", source.is_self_contained, Presence::Optional);
  field("values", source.values, Presence::Optional);
  field("synced_values", source.synced_values, Presence::Optional);
  field("release", source.release, Presence::Optional);
  field("reviewed", source.drops_the_question, Presence::Optional);
  field("reduce", source.splits);
  field("own_model", source.expects_model);
}

template <class Visit>
void fields(Saved::Refused& refused, Visit field) {
  field("actor", refused.actor);
  field("text", refused.text);
  field("why", refused.why);
}

template <class Visit>
void fields(Saved::Checked& checked, Visit field) {
  field("verdict", checked.verdict);
  field("detail", checked.detail);
}

template <class Visit>
void fields(Saved& saved, Visit field) {
  Timeline& timeline = saved.timeline;
  field("role", saved.role);
  field("property", saved.property);
  field("kind", saved.kind);
  field("scenario", saved.scenario);
  field("variant", saved.variant);
  field("description", saved.description);
  field("source", saved.source);
  field("assumptions", saved.assumptions);
  field("start", timeline.start);
  field("state", timeline.state);
  field("steps", timeline.steps);
  field("refused", saved.refused);
  field("checked", saved.checked, Presence::Optional);
  field("grounds", timeline.grounds, Presence::Optional);
  field("shortest", timeline.shortest);
  field("loop_start", timeline.loop_start);
  field("round_ms", timeline.round_time);
  field("waiting_from", timeline.waiting_from);
  field("worst_case", timeline.worst_case);
  field("allowed", saved.allowed);
  field("window_ms", saved.window);
  field("outcome", timeline.outcome);
  field("objects", timeline.objects);
}

template <class T>
concept Record = requires(T& record) {
  fields(record, [](const char*, auto&, Presence = Presence::Required) {});
};
template <class T>
concept Optional = requires(T& value) {
  value.has_value();
};
template <class T>
concept List = requires(T& list) {
  list.emplace_back();
};

template <class T>
Document written(T& value) {
  Document json;
  if constexpr (Record<T>) {
    fields(value, [&](const char* name, auto& field, Presence = Presence::Required) { json[name] = written(field); });
  } else if constexpr (Optional<T>) {
    if (value) json = written(*value);
  } else if constexpr (List<T>) {
    json = Document::array();
    for (auto& item : value) json.push_back(written(item));
  } else if constexpr (std::is_same_v<T, Saved::Role>) {
    json = kRoles.at(static_cast<size_t>(value));
  } else {
    json = value;
  }
  return json;
}

template <class T>
void read(const Document& json, T& value) {
  if constexpr (Record<T>) {
    fields(value, [&](const char* name, auto& field, Presence presence = Presence::Required) {
      if (presence == Presence::Required || json.contains(name)) read(json.at(name), field);
    });
  } else if constexpr (Optional<T>) {
    if (!json.is_null()) read(json, value.emplace());
  } else if constexpr (List<T>) {
    for (const Document& item : json.get_ref<const Document::array_t&>()) read(item, value.emplace_back());
  } else if constexpr (std::is_same_v<T, Saved::Role>) {
    const auto* const role = std::ranges::find(kRoles, json.get<std::string>());
    if (role == kRoles.end()) throw std::out_of_range("its role is unknown");
    value = static_cast<Saved::Role>(role - kRoles.begin());
  } else {
    json.get_to(value);
  }
}

std::string dumped(const auto& json, int indent) {
  return json.dump(indent, ' ', false, Document::error_handler_t::replace);
}

// Over the content with its keys sorted, so that a formatter, or another end of line, is no edit.
std::string checksum_of(const Document& document) {
  nlohmann::json sorted = document;
  sorted.erase("checksum");
  const std::string text = dumped(sorted, -1);
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

// Whoever draws a timeline relies on these.
void require_coherent(const Timeline& timeline) {
  const size_t count = timeline.steps.size();
  const auto is_past_the_end = [&](size_t step) { return step >= count; };
  if (timeline.loop_start > count || timeline.waiting_from > count ||
      (timeline.grounds && std::ranges::any_of(*timeline.grounds, is_past_the_end)))
    throw std::out_of_range("it refers to a step past its end");
  for (size_t index = 0; index < count; ++index) {
    const Step& step = timeline.steps[index];
    const auto is_later = [&](size_t other) { return other >= index; };
    if (step.time < (index == 0 ? 0 : timeline.steps[index - 1].time) || step.time >= kUnbounded ||
        std::ranges::any_of(step.lacks, is_later) || std::ranges::any_of(step.delivers, is_later) ||
        std::ranges::any_of(step.needs, is_later))
      throw std::out_of_range(fmt::format("step {} is out of order", index + 1));
  }
}

Document parsed(const Span& span) {
  constexpr int kDeepest = 16;
  try {
    return Document::parse(span.file->text, [&](int depth, Document::parse_event_t, Document&) {
      if (depth > kDeepest) refuse("bad-trace", "this is not a trace: it is nested too deeply", span);
      return true;
    });
  } catch (const Document::parse_error& error) {
    const bool at_end = error.byte > span.file->text.size();
    refuse("bad-trace",
           at_end ? "this trace is truncated: its JSON ends too early"
                  : fmt::format("this is not a trace: it is not JSON in UTF-8, from byte {}", error.byte),
           span);
  } catch (const Document::exception& error) {
    refuse("bad-trace", fmt::format("this is not a trace: {}", error.what()), span);
  }
}

}  // namespace

std::string to_json(const Saved& saved) {
  Saved copy = saved;
  Document document{{"format", kTraceFormat}, {"format_version", kTraceVersion}};
  document.update(written(copy));
  document["checksum"] = checksum_of(document);
  return with_directions_escaped(dumped(document, 2)) + '\n';
}

void require_room_for_trace(const std::filesystem::path& path) {
  require_writable(path);
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored) || std::filesystem::is_empty(path, ignored)) return;
  if (Files().read({path})->text.find(fmt::format("\"{}\"", kTraceFormat)) != std::string::npos) return;
  refuse("unwritable-output", fmt::format("'{}' is not a trace, and would be lost", path.string()), {},
         "choose another name");
}

Saved read_saved(const std::shared_ptr<const SourceFile>& file) {
  const Span span{file};
  const Document document = parsed(span);
  if (!document.is_object() || document.value("format", Document()) != kTraceFormat)
    refuse("bad-trace", "this is not a trace", span,
           "--trace-dir DIR writes them; a report from --format json is not one");
  const Document version = document.value("format_version", Document());
  if (version.is_number() && version > kTraceVersion) {
    refuse("newer-trace",
           fmt::format("this trace has format version {}, which is newer than this kuberace's {}", version.dump(),
                       kTraceVersion),
           span, "upgrade kuberace");
  }
  if (version != kTraceVersion || document.value("checksum", Document()) != checksum_of(document)) {
    refuse("bad-trace", "this trace has been edited: it does not match its checksum", span,
           "write it again with --trace-dir; 'kuberace explore' can change a run and save it");
  }
  Saved saved;
  try {
    read(document, saved);
    require_coherent(saved.timeline);
  } catch (const std::exception& error) {
    refuse("bad-trace", fmt::format("this trace is damaged: {}", error.what()), span);
  }
  return saved;
}

}  // namespace kr::trace
