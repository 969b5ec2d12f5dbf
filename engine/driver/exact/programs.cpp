#include "driver/exact/programs.hpp"

#include <algorithm>

#include "language/compile/compile.hpp"
#include "language/operators/lower.hpp"
#include "language/syntax/program.hpp"

namespace kr::driver {

std::vector<Path> Programs::roots_of(const kube::Subject& subject) const {
  std::vector<Path> roots;
  if (subject.has_manifests) {
    roots.push_back({"models/kubernetes.kr", true});
    std::ranges::copy_if(files_.list({"properties", true}), std::back_inserter(roots),
                         [](const Path& path) { return path.name.extension() == ".kr"; });
  }
  roots.insert(roots.end(), subject.models.begin(), subject.models.end());
  return roots;
}

syntax::Program Programs::parse(const kube::Subject& subject) const {
  syntax::Program program = syntax::load_program(roots_of(subject), files_);
  if (subject.operators) lower(program, *subject.operators, files_);
  return program;
}

const syntax::Program& Programs::of(const kube::Subject& subject, const char* with) {
  std::vector<Path> roots = roots_of(subject);
  if (with != nullptr) roots.push_back({with, true});
  const std::scoped_lock lock(mutex_);
  auto program = std::ranges::find_if(parsed_, [&](const auto& entry) {
    return entry.first == Key{roots, subject.operators};
  });
  if (program != parsed_.end()) return program->second;
  syntax::Program parsed = with == nullptr ? parse(subject) : syntax::extend_program(of(subject), roots.back(), files_);
  return parsed_.emplace_back(Key{std::move(roots), subject.operators}, std::move(parsed)).second;
}

core::Model Programs::compile(const syntax::Program& program, const Settings& settings, const Inputs& inputs,
                              Variation variation) const {
  variation.trusts_library = is_library_built_in_;
  return compile::compile(program, settings, inputs, variation);
}

}  // namespace kr::driver
