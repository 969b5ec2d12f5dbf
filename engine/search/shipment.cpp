#include "search/shipment.hpp"

namespace kr::search {

void add_zones(const Clocks& clocks, size_t words, std::vector<Word>& states) {
  if (clocks.tracked().empty()) return;
  const size_t count = states.size() / words;
  std::unordered_map<Word, Word> numbers;
  for (size_t at = words - 1; at < count * words; at += words) {
    const auto [entry, fresh] = numbers.try_emplace(states[at], numbers.size());
    if (fresh) clocks.zone(states[at]).write(states);
    states[at] = entry->second;
  }
  states.push_back(count);
}

void take_zones(Clocks& clocks, size_t words, std::vector<Word>& shipment) {
  if (clocks.tracked().empty()) return;
  const size_t end = shipment.back() * words;
  std::vector<Word> numbers;
  for (size_t at = end; at + 1 < shipment.size();) numbers.push_back(clocks.number(Zone::read(shipment, at)));
  for (size_t at = words - 1; at < end; at += words) shipment[at] = numbers.at(shipment.at(at));
  shipment.resize(end);
}

}  // namespace kr::search
