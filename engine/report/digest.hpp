// Any command's report as a list of cases, which is all that JUnit, SARIF and Markdown need to know of it.
#pragma once

#include <filesystem>

#include "report/diff.hpp"
#include "report/report.hpp"
#include "report/telling.hpp"

namespace kr::report {

struct Case {
  // Tolerated is a violation that does not fail the run. Idle holds, but was never put to the test.
  enum class Standing : std::uint8_t { Failed, Open, Tolerated, Advised, Idle, Passed };

  Standing standing{};
  std::string label;  // "violated", "waived", "still failing"
  gate::Finding finding;
  std::string gist;       // One line.
  std::string details{};  // As the text report has it.
  std::string waiver{};
  std::optional<Site> site{};  // Where to point, if not at the object or the property.
  std::optional<bool> is_new{};
  std::optional<Telling> telling{};  // Of the case that stands for its cause.
  bool is_an_echo = false;           // Another case does.

  // "pods_get_scheduled:Deployment/web", as --waive takes it.
  [[nodiscard]] std::string name() const;
  // With its question, if it has one.
  [[nodiscard]] std::string title() const;
};

// One variant.
struct Chapter {
  struct Note {
    std::string title;
    std::vector<std::string> lines;
    bool prominent = false;
  };

  std::string title{};
  std::string variant{};
  std::vector<Case> cases{};
  std::vector<std::string> doubts{};  // Why it is inconclusive, where no case is enough to say so.
  std::vector<Note> notes{};
  Sites sites{};
  double seconds = 0;
  std::string questions{};  // That a review asked.
  std::shared_ptr<const kube::Cluster> cluster{};
  std::vector<review::NodeVerdict> nodes{};
};

struct Digest {
  std::string command{};
  check::Verdict verdict{};
  std::string headline{};
  std::vector<Chapter> chapters{};
  std::vector<std::string> warnings{};
};

Digest digest_of(const CheckReport& report);
Digest digest_of(const ProofReport& report);
Digest digest_of(const TestReport& report);
Digest digest_of(const DiffReport& report);

// Groups those that have a counterexample and this label by cause, and words each cause. `word` heads its timeline.
void tell_causes(std::vector<Case>& cases, std::string_view label, const std::string& word, bool verbose);
// "2 findings, and 1 that is known"
std::string tally_of_findings(const Chapter& chapter);
// For the variants that an interruption left.
void add_not_run(Digest& digest, const std::vector<std::string>& variants);
// "2 violated, 1 waived, 3 hold"
std::string tally(const std::vector<Chapter>& chapters);

struct Provenance {
  std::string version;
  std::filesystem::path root;  // Paths are given from here.
  std::optional<std::string> library;
};

std::string to_junit(const Digest& digest);
std::string to_sarif(const Digest& digest, const Provenance& provenance);
std::string to_markdown(const Digest& digest);
std::string to_html(const Digest& digest);

}  // namespace kr::report
