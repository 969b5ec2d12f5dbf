// What a run has established so far, kept where another thread can make a report of it at any moment.
#pragma once

#include <functional>
#include <mutex>

#include "cli/outlet.hpp"
#include "driver/census.hpp"
#include "report/report.hpp"

namespace kr::cli {

// Gives a report that was cut short its command's form. It runs beside the work, so it must share nothing that changes.
using LastWords = std::function<Delivery(report::CheckReport so_far)>;

class Minutes {
 public:
  // Forgets all that was noted.
  void begin(LastWords words, std::string input);
  // All but the verdicts. The subject must last as long as violations are noted.
  void note_heading(report::CheckReport heading, const kube::Subject& subject);
  void note_property(const core::Property& property);
  // Unless input that is not modelled could prevent it.
  void note_violation(const check::PropertyResult& found);
  void note_progress(const Progress& progress);
  // The result is as it was afterwards.
  void note_result(check::Result& result);

  // Gives a result that was cut short the properties and the violations that it has lost on the way.
  void restore(check::Result& result) const;
  // Never a pass.
  [[nodiscard]] Delivery last_words(const std::string& why, double seconds) const;

 private:
  mutable std::mutex mutex_;
  LastWords words_;
  report::CheckReport report_;
  const kube::Subject* subject_ = nullptr;
  bool has_result_ = false;
};

// A census that keeps the minutes as well.
class Clerk : public driver::Census {
 public:
  Clerk(Minutes& minutes, bool thorough) : Census(thorough), minutes_(minutes) {}
  Clerk(Minutes& minutes, Method& prover) : Census(prover), minutes_(minutes) {}

  bool takes(const core::Property& property) override;
  void see_violation(const check::PropertyResult& found) override { minutes_.note_violation(found); }
  check::Result decide(const driver::Piece& piece, const check::Options& options, Budget& budget) override;

 private:
  Minutes& minutes_;
};

}  // namespace kr::cli
