#pragma once

#include "kube/scenario/subject.hpp"
#include "language/syntax/program.hpp"

namespace evaluate_test {

inline kr::syntax::Program program_of(const kr::kube::Subject& subject, const kr::Files& files) {
  std::vector<kr::Path> roots;
  if (subject.has_manifests) {
    roots = files.list({"properties", true});
    roots.insert(roots.begin(), {"models/kubernetes.kr", true});
  }
  roots.insert(roots.end(), subject.models.begin(), subject.models.end());
  return kr::syntax::load_program(roots, files);
}

}  // namespace evaluate_test
