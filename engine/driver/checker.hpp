// From a subject to its result: by a search of the whole if that is small, and otherwise by slices. It prints nothing.
#pragma once

#include <set>

#include "driver/exact/method.hpp"
#include "driver/exact/programs.hpp"
#include "driver/slices/loose_slices.hpp"
#include "driver/slices/searcher.hpp"

namespace kr::driver {

// Several threads may use one at once. Everything here throws InputError.
class Checker {
 public:
  // The subjects choose the properties, whatever `options` says.
  Checker(const Files& files, check::Options options) : programs_(files), options_(std::move(options)) {}

  // Of the whole.
  core::Model model_of(const kube::Subject& subject, const Variation& variation = {});
  const syntax::Program& program_of(const kube::Subject& subject) { return programs_.of(subject); }

  // Of the whole, with more declarations.
  core::Model model_with(const kube::Subject& subject, std::vector<syntax::File> more);

  // At any size, a model that has only the parameters, and the properties without their cases.
  core::Model outline_of(const kube::Subject& subject);

  // Models that can do between them all that the whole can, whatever values these parameters take: slices if there are
  // such, or else the whole. They refer to the subject.
  slices::Pieces pieces_of(const kube::Subject& subject, const std::vector<std::string>& varied);

  // Whether sums alone show that no workload can hinder another. The subject must be one that may be sliced.
  bool is_calm(const kube::Subject& subject, Budget& budget);

  // With the loader's assumptions, warnings and limits. The budget carries on from earlier calls.
  check::Result check(const kube::Subject& subject, Budget& budget);
  check::Result decide(const kube::Subject& subject, Method& method, Budget& budget);

 private:
  check::Result reach_verdicts(const kube::Subject& subject, Method& method, Budget& budget);
  check::Result by_slices(const kube::Subject& subject, Method& method, Budget& budget);

  Programs programs_;
  check::Options options_;
  slices::Precedents precedents_;
};

// The loader's assumptions, warnings and limits, and its doubts about all but the properties named.
void add_notes_of(const kube::Subject& subject, check::Result& result, const std::set<std::string>& beyond_doubt = {});

}  // namespace kr::driver
