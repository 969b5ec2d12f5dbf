// Compiles and searches slices. Those of one shape are searched once.
#pragma once

#include <map>

#include "driver/exact/method.hpp"
#include "driver/exact/programs.hpp"
#include "driver/slices/outcome.hpp"
#include "driver/slices/slice.hpp"

namespace kr::slices {

class Searcher {
 public:
  Searcher(driver::Programs& programs, const kube::Subject& subject, check::Options options, Budget& budget)
      : programs_(programs), subject_(subject), options_(std::move(options)), budget_(budget) {}

  struct Request {
    std::vector<std::string> properties;
    driver::Method* method = nullptr;       // Unset for a plain search.
    std::optional<std::uint64_t> states{};  // Past so many it gives up, and the budget is none the worse.
    size_t pieces_left = 1;
    bool takes_all = false;  // Even those properties whose `when` is false of the slice.
  };

  // Throws Stopped if the budget has run out before it starts.
  const Outcome& search(const Slice& slice, const Request& request);

  // Of all the searches so far, with no properties.
  [[nodiscard]] const check::Result& summary() const { return summary_; }

 private:
  Outcome recall_or_decide(const std::string& key, const Slice& slice, const Request& request);
  Outcome decide(const Slice& slice, const Request& request);
  const core::Model* model_of(const Slice& slice, const core::Family& family, bool takes_all);
  void account_for(check::Result result, bool is_asked_for);

  driver::Programs& programs_;
  const kube::Subject& subject_;
  check::Options options_;
  Budget& budget_;
  std::map<std::string, Outcome> outcomes_;
  // The same slices are asked for facts and then for properties, and to compile one costs as much as to search it.
  std::map<std::string, core::Model> compiled_;
  bool has_a_verdict_ = false;
  check::Result summary_{.stats = {.exhaustive = true, .backend = "interpreter", .parts = 0}};
};

}  // namespace kr::slices
