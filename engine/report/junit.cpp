// JUnit's XML, as Jenkins and GitLab read it: a suite for each variant, and a test case for each finding or property.
#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <sstream>

#include "base/text.hpp"
#include "report/digest.hpp"

namespace kr::report {
namespace {

using Tree = boost::property_tree::ptree;

void set(Tree& element, const std::string& attribute, const std::string& value) {
  element.put("<xmlattr>." + attribute, printable(value));
}

struct Counts {
  size_t tests = 0;
  size_t failures = 0;
  size_t errors = 0;
  size_t skipped = 0;
  double seconds = 0;

  void add(const Tree& test) {
    ++tests;
    failures += test.count("failure");
    errors += test.count("error");
    skipped += test.count("skipped");
  }

  void put_in(Tree& element) const {
    set(element, "tests", std::to_string(tests));
    set(element, "failures", std::to_string(failures));
    set(element, "errors", std::to_string(errors));
    set(element, "skipped", std::to_string(skipped));
    set(element, "time", fmt::format("{:.3f}", seconds));
  }
};

Tree test_of(const Case& entry) {
  Tree test;
  set(test, "name", entry.title());
  if (entry.finding.object) {
    set(test, "file", entry.finding.object->file);
    set(test, "line", std::to_string(entry.finding.object->line));
  }
  const bool fails = entry.standing == Case::Standing::Failed || entry.standing == Case::Standing::Open;
  if (fails) {
    Tree& problem = test.add(entry.standing == Case::Standing::Failed ? "failure" : "error", entry.details);
    set(problem, "type", entry.label);
    set(problem, "message", entry.gist);
  } else if (entry.standing != Case::Standing::Passed) {
    set(test.add("skipped", ""), "message",
        entry.gist.starts_with(entry.label) ? entry.gist : fmt::format("{}: {}", entry.label, entry.gist));
  }
  if (!fails && !entry.details.empty()) test.add("system-out", entry.details);
  return test;
}

// Without it, a run that is inconclusive as a whole would show as green.
Tree test_of(const std::vector<std::string>& doubts) {
  Tree test;
  set(test, "name", "the run is conclusive");
  Tree& problem = test.add("error", printable(join(doubts, " ")));
  set(problem, "type", "inconclusive");
  set(problem, "message", doubts.front());
  return test;
}

std::string notes_of(const Chapter& chapter) {
  std::string text;
  for (const Chapter::Note& note : chapter.notes) {
    if (!note.lines.empty()) text += note.title + ":\n";
    for (const std::string& line : note.lines) text += "  " + printable(line) + '\n';
  }
  return text;
}

Tree suite_of(const Chapter& chapter, const Digest& digest, Counts& total) {
  const std::string name = chapter.title.empty() ? "kuberace " + digest.command : chapter.title;
  std::vector<Tree> tests;
  std::map<std::string, int> uses;
  for (const Case& entry : chapter.cases) {
    tests.push_back(test_of(entry));
    // Readers keep only one of the cases that share a name, as the versions of one object would.
    if (const int use = ++uses[entry.title()]; use > 1)
      set(tests.back(), "name", fmt::format("{} ({})", entry.title(), use));
  }
  if (!chapter.doubts.empty()) tests.push_back(test_of(chapter.doubts));

  Tree suite;
  set(suite, "name", name);
  Counts counts{.seconds = chapter.seconds};
  for (Tree& test : tests) {
    set(test, "classname", name);
    counts.add(test);
    total.add(test);
    suite.add_child("testcase", test);
  }
  counts.put_in(suite);
  total.seconds += chapter.seconds;
  if (const std::string notes = notes_of(chapter); !notes.empty()) suite.add("system-out", notes);
  std::string warnings;
  for (const std::string& warning : digest.warnings) warnings += "warning: " + printable(warning) + '\n';
  if (!warnings.empty() && &chapter == digest.chapters.data()) suite.add("system-err", warnings);
  return suite;
}

}  // namespace

std::string to_junit(const Digest& digest) {
  Tree document;
  Tree& suites = document.add("testsuites", "");
  set(suites, "name", "kuberace " + digest.command);
  Counts total;
  for (const Chapter& chapter : digest.chapters) suites.add_child("testsuite", suite_of(chapter, digest, total));
  total.put_in(suites);

  std::ostringstream stream;
  write_xml(stream, document, boost::property_tree::xml_writer_make_settings<std::string>(' ', 2));
  std::string xml = stream.str();
  // These are good UTF-8, but XML has no way to write them.
  for (const char* noncharacter : {"\uFFFE", "\uFFFF"}) boost::replace_all(xml, noncharacter, "\uFFFD");
  return xml;
}

}  // namespace kr::report
