// Parses each set of files once, however many subjects and slices are compiled from it.
#pragma once

#include <list>
#include <mutex>

#include "core/model.hpp"
#include "kube/objects/scope.hpp"
#include "kube/scenario/subject.hpp"
#include "language/syntax/ast.hpp"

namespace kr::driver {

// Everything here throws InputError.
class Programs {
 public:
  explicit Programs(const Files& files) : files_(files), is_library_built_in_(kube::has_built_in_library(files)) {}

  // With one more file of the library, if that is given.
  const syntax::Program& of(const kube::Subject& subject, const char* with = nullptr);
  // A copy of its own.
  [[nodiscard]] syntax::Program parse(const kube::Subject& subject) const;
  [[nodiscard]] core::Model compile(const syntax::Program& program, const Settings& settings, const Inputs& inputs,
                                    Variation variation = {}) const;
  [[nodiscard]] bool is_library_built_in() const { return is_library_built_in_; }

 private:
  [[nodiscard]] std::vector<Path> roots_of(const kube::Subject& subject) const;

  const Files& files_;
  bool is_library_built_in_;
  std::recursive_mutex mutex_;
  using Key = std::pair<std::vector<Path>, std::shared_ptr<const operators::Setup>>;
  std::list<std::pair<Key, syntax::Program>> parsed_;
};

}  // namespace kr::driver
