// From a subject to its result: compiles and checks each part, and merges what they find. It prints nothing.
#pragma once

#include <list>

#include "base/budget.hpp"
#include "check/result.hpp"
#include "kube/objects/scope.hpp"
#include "kube/scenario/subject.hpp"
#include "language/syntax/ast.hpp"

namespace kr::driver {

// How the properties of one part are decided.
class Method {
 public:
  Method() = default;
  Method(const Method&) = delete;
  Method& operator=(const Method&) = delete;
  virtual ~Method() = default;

  // Asked of each selected property. One that it does not take is left out of the result.
  virtual bool takes(const core::Property& property) = 0;
  virtual check::Result decide(const kube::Part& part, const core::Model& model, const check::Options& options,
                               Budget& budget) = 0;
};

// Parses the library once, however many subjects and parts it is used for.
class Checker {
 public:
  // The subjects choose the properties, whatever `options` says.
  Checker(const Files& files, check::Options options)
      : files_(files), options_(std::move(options)), is_library_built_in_(kube::has_built_in_library(files)) {}

  // Throws InputError.
  core::Model model_of(const kube::Subject& subject, const kube::Part& part, const Variation& variation = {});
  const syntax::Program& program_of(const kube::Subject& subject);

  // The model of its first part, in which a property applies if it does in any part.
  core::Model outline_of(const kube::Subject& subject);

  // With the loader's assumptions, warnings and caps. The budget covers all the parts, and carries on from earlier
  // calls. Throws as check::check does.
  check::Result check(const kube::Subject& subject, Budget& budget);
  check::Result decide(const kube::Subject& subject, Method& method, Budget& budget);

 private:
  const Files& files_;
  check::Options options_;
  bool is_library_built_in_;
  std::list<std::pair<std::vector<Path>, syntax::Program>> programs_;
};

}  // namespace kr::driver
