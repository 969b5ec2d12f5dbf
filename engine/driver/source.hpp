// Between a request and what a trace remembers of it.
#pragma once

#include "check/trace/saved.hpp"
#include "kube/scenario/subject.hpp"

namespace kr::driver {

// It has no directory and no library yet. `start` is the one in force.
trace::Source source_of(const kube::Request& request, const std::string& variant, const std::string& start);
kube::Request request_in(const trace::Source& source);

}  // namespace kr::driver
