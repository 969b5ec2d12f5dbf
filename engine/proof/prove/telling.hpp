// What Z3 has found, in the words of the model that it is about.
#pragma once

#include <memory>

#include "check/result.hpp"
#include "proof/prove/edition.hpp"

namespace kr::prove {

class Telling {
 public:
  // `asked` is the edition that `answer` is about. Throws InputError if the model does not compile with its values.
  Telling(const Edition& closed, const Edition& asked, const core::Family& family, const reach::Answer& answer,
          Budget& budget);

  // Whether the parameters have the values that the closed edition has.
  [[nodiscard]] bool as_it_stands() const { return settings_.empty(); }

  // For an answer that is Reachable. `replay` comes first, and throws InternalError unless the run meets the goal.
  // It returns the first error on the way, after which nothing else is to be believed.
  std::optional<check::ModelError> replay(const check::Purpose& purpose);
  void add_violation(const check::Purpose& purpose, check::PropertyResult& result);
  [[nodiscard]] std::string limit(const check::Purpose& purpose) const;

  // For an answer that has an obstacle.
  [[nodiscard]] trace::Timeline obstacle(const check::Purpose& purpose) const;

 private:
  [[nodiscard]] const Edition& edition() const { return varied_ ? *varied_ : closed_; }
  [[nodiscard]] std::string what_breaks(const check::Purpose& purpose, const core::Run& step) const;

  const Edition& closed_;
  const reach::Answer& answer_;
  Budget& budget_;
  std::vector<trace::Change> settings_;
  std::unique_ptr<Edition> varied_;
  core::Run run_;
};

}  // namespace kr::prove
