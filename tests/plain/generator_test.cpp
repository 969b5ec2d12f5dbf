// Comparing the engine on dull models would prove little, so the mix that the generator yields is itself tested.
#include "plain/generator.hpp"

#include <algorithm>
#include <bit>
#include <catch2/catch.hpp>
#include <map>
#include <string>

#include "plain/checker.hpp"
#include "plain/classes.hpp"
#include "plain/printer.hpp"

namespace plain {
namespace {

constexpr std::uint32_t kModels = 40;
constexpr std::size_t kDeep = 4;

using Tally = std::map<std::string, int>;

int state_bits(const Graph& graph) {
  int bits = 0;
  for (const Type& leaf : leaves_of(structure("", {}, graph.layout))) {
    const Number largest = leaf->high - leaf->low + (leaf->kind == Kind::Optional ? 1 : 0);
    bits += static_cast<int>(std::bit_width(static_cast<std::uint64_t>(largest)));
  }
  return bits;
}

// Whether a table from members to members is ever filled in, as opposed to merely declared.
bool members_point_at_members(const Specimen& specimen) {
  return std::any_of(specimen.model.variables.begin(), specimen.model.variables.end(), [&](const Symbol& variable) {
    const Type& type = variable->type;
    const bool is_table = type->kind == Kind::Array && type->index->kind == Kind::Symmetric &&
                          type->element->kind == Kind::Optional && type->element->element->kind == Kind::Symmetric;
    return is_table && std::any_of(specimen.graph.nodes.begin(), specimen.graph.nodes.end(),
                                   [&](const Node& node) { return node.cells[variable->offset] != kNone; });
  });
}

void note(Tally& tally, const std::string& feature, bool present) { tally[feature] += present ? 1 : 0; }

void tally_properties(Tally& tally, const Specimen& specimen, const Findings& findings, Family family) {
  for (std::size_t i = 0; i < findings.answers.size(); ++i) {
    const Property& property = specimen.model.properties[i];
    const Answer& answer = findings.answers[i];
    if (property.condition.op == Op::Literal) continue;
    const std::string kind = uses(property.condition, Op::Old) ? "step invariant" : "state invariant";
    const bool is_invariant = property.claim == Claim::Invariant;
    note(tally, kind + (answer.length ? " violated" : " holds"), is_invariant);
    note(tally, answer.length ? "reached" : "not reached", !is_invariant);
    note(tally, "vacuous", answer.vacuous);
    note(tally, "deep trace", answer.length >= kDeep);
    if (family == Family::Untimed) continue;
    const Answer timeless = decide(specimen.model, specimen.timeless, property);
    note(tally, answer.length ? "time changes the length" : "time changes the verdict",
         timeless.length != answer.length);
  }
}

Tally tally_of(Family family, std::string& all_text) {
  Tally tally;
  for (std::uint32_t seed = 1; seed <= kModels; ++seed) {
    const Specimen specimen = generate(seed, family);
    const Graph& graph = specimen.graph;
    const Findings findings = check(specimen.model, graph);
    all_text += print(specimen.model);
    note(tally, "error", findings.error);
    note(tally, "time stops", graph.time_stops);
    // With an error there are no verdicts or counts to compare.
    if (findings.error) continue;
    note(tally, "hundreds of states", graph.nodes.size() >= 200);
    note(tally, "a thousand states", graph.nodes.size() >= 1000);
    note(tally, "searched to the end", findings.some_invariant_holds);
    note(tally, "limit", graph.limit_reached);
    note(tally, "over 64 bits", state_bits(graph) > 64);
    note(tally, "over 128 bits", state_bits(graph) > 128);
    note(tally, "members point at members", members_point_at_members(specimen));
    if (family == Family::Untimed) {
      note(tally, "symmetry merges states", count_classes(specimen.model, graph).states < graph.nodes.size());
    }
    tally_properties(tally, specimen, findings, family);
  }
  return tally;
}

void check_mix(Family family, Tally at_least) {
  at_least.insert({{"hundreds of states", 20},
                   {"a thousand states", 5},
                   {"searched to the end", 22},
                   {"error", 2},
                   {"limit", 3},
                   {"over 64 bits", 3},
                   {"over 128 bits", 1},
                   {"members point at members", 8},
                   {"state invariant holds", 10},
                   {"state invariant violated", 20},
                   {"step invariant holds", 6},
                   {"step invariant violated", 8},
                   {"reached", 10},
                   {"not reached", 4},
                   {"vacuous", 4},
                   {"deep trace", 25}});
  std::string text;
  Tally tally = tally_of(family, text);
  for (const auto& [feature, least] : at_least) {
    INFO(feature);
    CHECK(tally[feature] >= least);
  }
  for (const char* construct :
       {"watch ", "process ", "environment ", "stop\n", "let ", "for ", "return\n", "} else {\n", "count ", "sum ",
        " / ", " % ", "min(", "Item{", "]Node?", "[Node][Node]", " -= "}) {
    INFO(construct);
    CHECK(text.find(construct) != std::string::npos);
  }
}

TEST_CASE("Slow: the generator's untimed models are varied", "[plain]") {
  check_mix(Family::Untimed, {{"symmetry merges states", 18}});
}

TEST_CASE("Slow: the generator's timed models are varied, and time matters in them", "[plain]") {
  check_mix(Family::Timed, {{"time changes the verdict", 8}, {"time changes the length", 20}, {"time stops", 1}});
}

TEST_CASE("a seed decides the model", "[plain]") {
  const std::string first = print(generate(1, Family::Untimed).model);
  CHECK(print(generate(1, Family::Untimed).model) == first);
  CHECK(print(generate(2, Family::Untimed).model) != first);
}

}  // namespace
}  // namespace plain
