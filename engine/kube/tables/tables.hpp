// The pieces from which the tables of models/cluster.kr are made.
#pragma once

#include <cstdint>
#include <optional>
#include <set>

#include "base/data.hpp"

namespace kr::kube::tables {

using Record = Data::Record;

inline Data number(size_t value) { return {static_cast<std::int64_t>(value)}; }

template <typename Number>
Data number_or_none(const std::optional<Number>& value) {
  return value ? Data{static_cast<std::int64_t>(*value)} : Data{};
}

template <typename Range, typename Convert>
Data list_of(const Range& range, Convert convert) {
  Data::List list;
  list.reserve(range.size());
  for (const auto& element : range) list.push_back(convert(element));
  return {std::move(list)};
}

// A set, of the positions at which `range` has an element that passes.
template <typename Range, typename Test>
Data set_where(const Range& range, Test passes) {
  Data::Set set;
  set.reserve(range.size());
  for (const auto& element : range) set.push_back(passes(element));
  return {std::move(set)};
}

inline Data set_of(const std::set<size_t>& members) {
  Data::Set set(members.empty() ? 0 : *members.rbegin() + 1);
  for (const size_t member : members) set[member] = true;
  return {std::move(set)};
}

// `names` are in the order of the enum.
template <typename Enum>
Data enumerator(Enum value, std::initializer_list<const char*> names) {
  return {std::string(names.begin()[static_cast<size_t>(value)])};
}

// A type cannot be empty, so an entry with no name fills the place.
template <typename Entry>
std::vector<Entry> at_least_one(std::vector<Entry> entries) {
  if (entries.empty()) entries.emplace_back();
  return entries;
}

}  // namespace kr::kube::tables
