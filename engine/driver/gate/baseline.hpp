// A file of known findings, each with a reason and a last day. docs/ci.md has the format.
#pragma once

#include <chrono>

#include "driver/gate/waivers.hpp"

namespace kr::gate {

using Day = std::chrono::sys_days;

// Their objects are still to be looked up. Throws InputError unless the whole file is sound.
std::vector<Waiver> read_baseline(const std::string& path, Day today);

// An entry for each property and object that fails the result, and that no waiver is about, expired or not.
std::vector<Waiver> entries_for(const check::Result& result, const std::vector<Waiver>& known, Day today);

// Of those waivers that are entries, and are not stale.
std::string baseline_text(std::vector<Waiver> waivers);

}  // namespace kr::gate
