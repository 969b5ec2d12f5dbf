// Histories as people save them, and files that are none.
#include "conform/recording.hpp"

namespace conforming {
namespace {

using Catch::Contains;

Words with_pods(Recording& recording, const std::string& text) {
  Words command = recording.command();
  recording.folder.write("pods.json", text);
  return command;
}

TEST_CASE("the layout of a history makes no difference", "[conform]") {
  Recording recording("7-fail-limit2");
  const Json plain = recording.report(0).at("stats");
  std::string windows = "\xEF\xBB\xBF";
  for (const char byte : recording.text_of("pods", 4)) windows += byte == '\n' ? "\r\n" : std::string(1, byte);
  const std::string bookmark =
      R"({"type": "BOOKMARK", "object": {"kind": "Pod", "metadata": {"resourceVersion": "9"}}})";
  for (const std::string& text : {windows, "\n\n" + recording.text_of("pods") + bookmark}) {
    const Outcome outcome = run(with_pods(recording, text) + split("--format json"));
    REQUIRE(outcome.status == 0);
    CHECK(Json::parse(outcome.out).at("stats") == plain);
  }
}

TEST_CASE("a file that is no whole history is refused with the cause", "[conform]") {
  Recording recording("7-fail-limit2");
  const std::string whole = recording.text_of("pods");
  const std::string object = recording.events.at("pods").front().at("object").dump();
  const std::vector<std::pair<std::string, std::string>> files{
      {"", "no events"},
      {" \n", "no events"},
      {whole.substr(0, whole.size() - 40), "cut off"},
      {object, "--output-watch-events"},
      {"NAME READY STATUS\n", "not a JSON event"},
      {"{\"type\": ADDED}\n" + whole, "not JSON"},
      {R"({"type": "ADDED", "object": )" + std::string(1000, '[') + std::string(1000, ']') + "}", "nested"},
      {whole + R"({"type": "ERROR", "object": {"message": "too old resource version"}})", "too old resource version"},
  };
  for (const auto& [text, cause] : files)
    CHECK_THAT(refusal_of(with_pods(recording, text)), Contains(cause) && Contains("pods.json"));
  CHECK_THAT(refusal_of({"conform", recording.folder.path("bundle.yaml")}), Contains("--history"));
}

TEST_CASE("a history of other objects, or of nothing that is modelled, is never a pass", "[conform]") {
  Recording recording("7-fail-limit2");
  SECTION("another cluster") {
    recording.bundle = Recording("6-max1").bundle;
    CHECK_THAT(refusal_of(recording.command()), Contains("foreign-history"));
  }
  SECTION("another image") {
    recording.each("pods", [](Json& pod) { pod["spec"]["containers"][0]["image"] = "other"; });
    CHECK_THAT(refusal_of(recording.command()), Contains("lacks an image"));
  }
  SECTION("a cap") {
    CHECK_THAT(refusal_of(recording.command() + split("--set pods_per_job=2")), Contains("history decides"));
  }
  SECTION("no pods") {
    recording.events.erase("pods");
    CHECK_THAT(refusal_of(recording.command()), Contains("no Pods"));
  }
  SECTION("only others' pods") {
    recording.each("pods", [](Json& pod) { pod["metadata"].erase("ownerReferences"); });
    CHECK_THAT(refusal_of(recording.command()), Contains("nothing that is modelled happens"));
  }
  SECTION("an edit that the model cannot follow") {
    recording.events.at("jobs").at(2)["object"]["spec"]["parallelism"] = 5;
    CHECK_THAT(refusal_of(recording.command()), Contains("unmodelled-edit") && Contains("jobs.json:3"));
  }
}

}  // namespace
}  // namespace conforming
