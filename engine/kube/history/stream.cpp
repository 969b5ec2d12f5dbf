#include "kube/history/stream.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

namespace kr::kube::history {
namespace {

using Json = nlohmann::json;
using Versioned = std::pair<std::int64_t, WatchEvent>;

constexpr const char* kHowToRecord =
    "record each kind with: kubectl get KIND -A --watch --output-watch-events -o json > KIND.json";

// Every value gets the place of its event.
yaml::ValuePtr to_value(const Json& json, const Span& span, size_t depth) {
  using Kind = yaml::Value::Kind;
  if (depth > yaml::kDeepestNesting)
    refuse("too-deep", fmt::format("values are nested deeper than the limit of {}", yaml::kDeepestNesting), span);
  yaml::Value value{.span = span};
  if (json.is_object()) {
    value.kind = Kind::Mapping;
    for (const auto& [key, member] : json.items()) {
      value.entries.push_back({to_value(key, span, 0), to_value(member, span, depth + 1)});
    }
  } else if (json.is_array()) {
    value.kind = Kind::Sequence;
    for (const Json& item : json) value.items.push_back(to_value(item, span, depth + 1));
  } else if (!json.is_null()) {
    value.kind = Kind::Scalar;
    value.quoted = json.is_string();
    value.text = json.is_string() ? json.get<std::string>() : json.dump();
  }
  return std::make_shared<yaml::Value>(std::move(value));
}

// Only a ReplicaSet's are read, to tell who has resized it.
void drop_bulk(Json& event) {
  const Json::json_pointer fields("/object/metadata/managedFields");
  if (event.contains(fields) && event["object"]["kind"] != "ReplicaSet") event[fields] = nullptr;
}

void add_event(const Json& json, const Span& span, std::vector<Versioned>& events) {
  if (!json.is_object() || !json.contains("type") || !json.contains("object")) {
    const bool is_object = json.is_object() && json.contains("kind");
    refuse("not-a-history",
           is_object ? "this is an object, not an event of a watch: it was printed without --output-watch-events"
                     : "this is not an event of a watch, which has a type and an object",
           span, kHowToRecord);
  }
  const Field event(to_value(json, span, 0));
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

// PowerShell's `>` writes UTF-16.
std::shared_ptr<const SourceFile> as_utf8(const std::shared_ptr<const SourceFile>& file) {
  const std::string& bytes = file->text;
  if (utf8::starts_with_bom(bytes)) return std::make_shared<SourceFile>(SourceFile{file->name, bytes.substr(3)});
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") || bytes.find('\0') != std::string::npos) {
    refuse("not-text", "this history is not in UTF-8: it is in UTF-16, or binary", {file},
           "PowerShell's > writes UTF-16; convert it with: iconv -f UTF-16 -t UTF-8");
  }
  return file;
}

void read_stream(const std::shared_ptr<const SourceFile>& file, std::vector<Versioned>& events) {
  const std::string& text = file->text;
  std::istringstream stream(text);
  Span span{file, 1};
  for (auto counted = text.begin(); !(stream >> std::ws).eof();) {
    const auto start = text.begin() + stream.tellg();
    span.line += static_cast<int>(std::count(std::exchange(counted, start), start, '\n'));
    if (*start != '{') refuse("not-a-history", "this is not a JSON event of a watch", span, kHowToRecord);
    Json json;
    try {
      stream >> json;
    } catch (const Json::exception& error) {
      if (!stream.eof()) refuse("not-a-history", fmt::format("this event is not JSON: {}", error.what()), span);
      refuse("broken-history", "the history is cut off in the middle of this event", span,
             "drop this event, and those of the other files that come after it");
    }
    drop_bulk(json);
    add_event(json, span, events);
  }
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
    const std::shared_ptr<const SourceFile> file = as_utf8(files.read({path}));
    read_stream(file, events);
    if (events.size() == before) {
      refuse("empty-history", "this history has no events", {file},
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
