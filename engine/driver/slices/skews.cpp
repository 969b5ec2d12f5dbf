#include "driver/slices/skews.hpp"

#include <algorithm>

#include "driver/slices/census.hpp"

namespace kr::slices {
namespace {

bool keeps_its_spreads(const kube::Members& family, const Surroundings& around, Whole& whole, Examiner& examiner) {
  const auto are_all = [&](const char* name) {
    return std::ranges::all_of(family, [&](size_t workload) {
      const auto index = static_cast<core::Int>(workload);
      return !whole.is_true("has_a_hard_spread", {index}) || whole.is_true(name, {index});
    });
  };
  if (!are_all("is_placed_within_its_skew")) return false;
  // The properties of those names in models/slices/counts.kr.
  const Facts facts = examiner.facts(family, around, {"no_count_falls", "no_count_overshoots", "counts_end_up_full"});
  return facts.contains("no_count_falls") ||
         (facts.contains("no_count_overshoots") && facts.contains("counts_end_up_full") && are_all("mends_its_skew"));
}

}  // namespace

Survey::Ruling rule_on_skews(const std::vector<kube::Members>& families, const Survey& survey, Whole& whole,
                             Examiner& examiner) {
  Survey::Ruling ruling{.list = "about_skews"};
  for (size_t family = 0; family < families.size(); ++family) {
    const bool has_a_spread = std::ranges::any_of(families[family], [&](size_t workload) {
      return whole.is_true("has_a_hard_spread", {static_cast<core::Int>(workload)});
    });
    if (has_a_spread && !keeps_its_spreads(families[family], survey.prospects[family].around, whole, examiner))
      ruling.families.push_back(family);
  }
  if (!ruling.families.empty()) ruling.doubt = "its pods might end up beyond their skew";
  return ruling;
}

}  // namespace kr::slices
