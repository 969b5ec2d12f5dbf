// Between a command line and the trace files that it writes or is given.
#pragma once

#include <filesystem>

#include "check/trace/saved.hpp"
#include "cli/arguments.hpp"
#include "cli/outlet.hpp"
#include "report/report.hpp"

namespace kr::cli {

// What a trace that is written to `file` must remember of the command line.
trace::Source source_of(const Arguments& arguments, const std::string& variant, const std::string& start,
                        const std::filesystem::path& file);

// One of a property's timelines, all but its source.
trace::Saved saved_from(const report::CheckReport& report, const check::PropertyResult& property,
                        const trace::Timeline& timeline);

// Every timeline as a file in --trace-dir, if that was given: in its `folder`, where several variants run.
std::vector<Delivery::File> trace_files(const Arguments& arguments, const report::CheckReport& report,
                                        const std::string& folder = {});

// Throws InputError.
trace::Saved read_trace(const std::string& path);

}  // namespace kr::cli
