#include "driver/slices/outcome.hpp"

#include <nlohmann/json.hpp>

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& to, const std::optional<T>& value) { to = value ? json(*value) : json(); }
  static void from_json(const json& from, std::optional<T>& value) {
    value = from.is_null() ? std::nullopt : std::optional(from.get<T>());
  }
};

namespace kr::check {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PropertyResult, name, kind, verdict, certified, vacuous, note, rests_on, worst_case,
                                   allowed, window, basis)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stats, states, transitions, depth, exhaustive, backend, threads, state_bits, clocks,
                                   partial_order)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, properties, stats, assumptions, limits_reached, never_fired)

}  // namespace kr::check

namespace kr::slices {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Suspicion::Move, declared, binding, pods, nodes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Suspicion, property, blamed, moves, loop_start)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, result, suspicions, lacks_slots)

std::string to_text(const Outcome& outcome) {
  return nlohmann::json(outcome).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Outcome outcome_in(const std::string& text) {
  auto outcome = nlohmann::json::parse(text).get<Outcome>();
  outcome.result.stats.states_resumed = outcome.result.stats.states;
  return outcome;
}

}  // namespace kr::slices
