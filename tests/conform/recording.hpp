// A history that a real control plane produced, to run as it is or to doctor first.
#pragma once

#include <catch2/catch.hpp>
#include <functional>
#include <sstream>

#include "support/program.hpp"

namespace conforming {

using namespace support;

constexpr const char* kRecordings = SOURCE_ROOT "/tests/conform/histories/";

class Recording {
 public:
  explicit Recording(const std::string& name)
      : bundle(read_file(kRecordings + name + "/bundle.yaml")),
        options(split(read_file(kRecordings + name + "/options"))) {
    read_events(kRecordings + name);
  }

  // Of an operator, with its model in place of a bundle.
  Recording(const std::string& model, const std::string& histories)
      : bundle(read_file(model)), bundle_name_("model.kr") {
    read_events(histories);
  }

  // The first of a kind's events for which the value at the pointer is that.
  Json& first(const std::string& kind, const std::string& pointer, const Json& value) {
    const auto found = std::ranges::find_if(
        events.at(kind), [&](const Json& event) { return event.value(Json::json_pointer(pointer), Json()) == value; });
    REQUIRE(found != events.at(kind).end());
    return *found;
  }

  void each(const std::string& kind, const std::function<void(Json& object)>& edit) {
    for (Json& event : events.at(kind)) edit(event["object"]);
  }

  // Adds an event that comes after all the others, or else with the version given.
  void add(const std::string& kind, const std::string& type, Json object, const std::string& version = {}) {
    object["metadata"]["resourceVersion"] = version.empty() ? std::to_string(next_version_++) : version;
    events[kind].push_back({{"type", type}, {"object", std::move(object)}});
  }

  [[nodiscard]] std::string text_of(const std::string& kind, int indent = -1) const {
    std::string text;
    for (const Json& event : events.at(kind)) text += event.dump(indent) + "\n";
    return text;
  }

  Words command() {
    Words words{"conform", folder.write(bundle_name_, bundle)};
    for (const auto& [kind, list] : events)
      words = words + Words{"--history", folder.write(kind + ".json", text_of(kind))};
    return words + options;
  }

  Json report(int status, const std::string& more = {}) {
    const Outcome outcome = run(command() + split(more + " --format json"));
    INFO(outcome.out << outcome.err);
    REQUIRE(outcome.status == status);
    return Json::parse(outcome.out);
  }

  std::string refused_event() { return report(1).at("unexplained").at("text"); }

  std::string bundle;
  Words options;
  std::map<std::string, std::vector<Json>> events;
  Folder folder;

 private:
  void read_events(const std::string& histories) {
    for (const auto& file : std::filesystem::directory_iterator(histories)) {
      if (file.path().extension() != ".json") continue;
      std::istringstream lines(read_file(file.path()));
      for (std::string line; std::getline(lines, line);) events[file.path().stem()].push_back(Json::parse(line));
    }
  }

  std::string bundle_name_ = "bundle.yaml";
  int next_version_ = 1'000'000;
};

}  // namespace conforming
