// States on their way to another process, or to a later one. Zones are numbered as they are met, so they go along.
#pragma once

#include <vector>

#include "search/clocks.hpp"

namespace kr::search {

// Appends the zones that the states have, and then the number of states. `words` is that of a state in the search.
void add_zones(const Clocks& clocks, size_t words, std::vector<Word>& states);
// Leaves only the states, with their zones as these clocks number them.
void take_zones(Clocks& clocks, size_t words, std::vector<Word>& shipment);

}  // namespace kr::search
