#include "kube/history/stream.hpp"

#include <fmt/core.h>

#include <map>

namespace kr::kube::history {
namespace {

using Versioned = std::pair<std::int64_t, WatchEvent>;

constexpr const char* kHowToRecord =
    "record each kind with: kubectl get KIND -A --watch --output-watch-events -o json > KIND.json";

void add_event(const Field& event, std::vector<Versioned>& events) {
  const Span span = event.span();
  if (!event["type"] || !event["object"]) {
    const bool is_object = static_cast<bool>(event["kind"]);
    refuse("not-a-history",
           is_object ? "this is an object, not an event of a watch: it was printed without --output-watch-events"
                     : "this is not an event of a watch, which has a type and an object",
           span, kHowToRecord);
  }
  const std::string type = event["type"].required().one_of({"ADDED", "MODIFIED", "DELETED", "BOOKMARK", "ERROR"});
  if (type == "BOOKMARK") return;
  if (type == "ERROR") {
    refuse("broken-history", "the watch failed here, so later events are missing: " + event["object"]["message"].text(),
           span, "record the history again");
  }
  for (Object& object : read_objects({event["object"].required().as_document()})) {
    const Field version = object.root["metadata"]["resourceVersion"].required();
    const std::optional<std::int64_t> number = parse_integer(version.text());
    if (!number) version.fail("bad-value", "must be a number, which gives the order of events");
    events.emplace_back(*number, WatchEvent{std::move(object), type == "DELETED"});
  }
}

void read_stream(const yaml::JsonStream& stream, std::vector<Versioned>& events) {
  for (const yaml::Value& event : stream.objects) add_event(Field(event), events);
  if (stream.other_text)
    refuse("not-a-history", "this is not a JSON event of a watch", *stream.other_text, kHowToRecord);
  if (!stream.fault) return;
  if (!stream.fault->is_cut_off) refuse("not-a-history", "this event is not JSON", stream.fault->problem);
  refuse("broken-history", "the history is cut off in the middle of this event", stream.fault->start,
         "drop this event, and those of the other files that come after it");
}

}  // namespace

Field WatchEvent::condition(std::string_view type, std::string_view status) const {
  for (const Field& each : object.root["status"]["conditions"].items()) {
    if (each["type"].text() == type && each["status"].text() == status) return each;
  }
  return {};
}

std::vector<const Life*> History::of(std::string_view kind) const {
  std::vector<const Life*> found;
  for (const Life& life : lives) {
    if (life.front().object.origin.kind == kind) found.push_back(&life);
  }
  return found;
}

History read_history(const std::vector<std::string>& paths, const Files& files) {
  std::vector<Versioned> events;
  for (const std::string& path : paths) {
    const size_t before = events.size();
    SourceFile file = files.load({path});
    const Span whole{std::make_shared<SourceFile>(SourceFile{file.name, {}})};
    read_stream(yaml::parse_json(std::move(file)), events);
    if (events.size() == before) {
      refuse("empty-history", "this history has no events", whole,
             "leave out the file of a kind of which the cluster had no objects");
    }
  }
  std::ranges::stable_sort(events, {}, &Versioned::first);

  History history{.events = events.size()};
  std::map<std::string, size_t> living;
  size_t index = 0;
  for (auto& [version, event] : events) {
    event.index = index++;
    const Origin& origin = event.object.origin;
    const std::string key =
        fmt::format("{}/{}/{}/{}", origin.kind, origin.name_space, origin.name, event["metadata"]["uid"].text());
    const auto [entry, is_new] = living.emplace(key, history.lives.size());
    if (is_new) history.lives.emplace_back();
    history.lives[entry->second].push_back(std::move(event));
  }
  return history;
}

}  // namespace kr::kube::history
