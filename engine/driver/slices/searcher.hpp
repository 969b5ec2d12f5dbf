// Compiles and searches slices. Those of one shape are searched once.
#pragma once

#include <map>
#include <mutex>

#include "driver/exact/method.hpp"
#include "driver/exact/programs.hpp"
#include "driver/slices/outcome.hpp"
#include "driver/slices/slice.hpp"
#include "driver/slices/turns.hpp"

namespace kr::slices {

// What the slices of earlier checks, with the same library and options, came to.
struct Precedents {
  std::mutex mutex;
  std::map<std::string, Outcome> outcomes;
};

class Searcher {
 public:
  Searcher(driver::Programs& programs, const kube::Subject& subject, driver::Method& method, check::Options options,
           Precedents* precedents, Budget& budget)
      : programs_(programs),
        subject_(subject),
        method_(method),
        options_(std::move(options)),
        precedents_(precedents),
        budget_(budget) {}

  struct Request {
    std::vector<std::string> properties;
    bool is_for_the_user = false;           // If not, it is for facts, and always a plain search.
    std::optional<std::uint64_t> states{};  // Past so many it gives up, and the budget is none the worse.
    size_t pieces_left = 1;
    bool takes_all = false;  // Even those properties whose `when` is false of the slice.
  };

  // Throws Stopped if the budget has run out before it starts.
  const Outcome& search(const Slice& slice, Request request);

  // The searches that these tasks ask for overlap, unless their order matters. Nothing else of the tasks does.
  void side_by_side(size_t tasks, const std::function<void(size_t task)>& work);

  // Of all the searches so far, with no properties. It does not depend on their order.
  [[nodiscard]] check::Result summary() const;

 private:
  struct Entry {
    std::optional<Outcome> outcome{};
    bool is_in_hand = false;
    bool is_for_the_user = false;
    int uses = 0;
  };

  Entry& entry_for(const std::string& key, const Slice& slice, const Request& request);
  Outcome follow_precedent(std::string key, const Slice& slice, const Request& request);
  Outcome recall_or_decide(const std::string& key, const Slice& slice, const Request& request);
  Outcome decide(const Slice& slice, const Request& request);
  std::shared_ptr<const core::Model> model_of(const Slice& slice, const core::Family& family, bool takes_all);

  driver::Programs& programs_;
  const kube::Subject& subject_;
  driver::Method& method_;
  check::Options options_;
  Precedents* precedents_;
  Budget& budget_;
  Turns turns_;
  std::map<std::string, Entry> entries_;
  // The same slices are asked for facts and then for properties, and to compile one costs as much as to search it.
  std::map<std::string, std::shared_ptr<const core::Model>> compiled_;
};

}  // namespace kr::slices
