#include "plain/cases.hpp"

namespace plain {
namespace {

Region nodes_where(const Expr& condition, const Graph& graph, Evaluator& evaluator) {
  Region region;
  for (const Node& node : graph.nodes) {
    evaluator.enter(node.cells);
    region.push_back(evaluator.test(condition));
  }
  return region;
}

template <typename Test>
StepSet steps_where(const Graph& graph, Test test) {
  StepSet steps;
  for (const Node& node : graph.nodes) {
    std::vector<bool>& flags = steps.emplace_back();
    for (const Edge& step : node.steps) flags.push_back(test(node, step));
  }
  return steps;
}

}  // namespace

std::vector<Case> cases_of(const Model& model, const Graph& graph, const Property& property) {
  std::vector<Symbol> bound = property.parameters;
  bound.insert(bound.end(), property.quantified.begin(), property.quantified.end());
  Evaluator evaluator(model);
  std::vector<Case> cases;
  for (const Cells& values : choices_for(bound)) {
    evaluator.bind(bound, values);
    Case& one = cases.emplace_back();
    one.trigger = nodes_where(property.trigger.value_or(truth(true)), graph, evaluator);
    one.assumed = nodes_where(property.assumption.value_or(truth(true)), graph, evaluator);
    if (!property.action.empty()) {
      one.steps = steps_where(graph, [&](const Node&, const Edge& step) {
        const Label& label = graph.labels[step.instance];
        return label.name == property.action && (values.empty() || label.arguments == values);
      });
    } else if (property.claim == Claim::Rate || uses(property.condition, Op::Old)) {
      one.steps = steps_where(graph, [&](const Node& node, const Edge& step) {
        evaluator.enter(graph.nodes[step.target].cells, &node.cells);
        return evaluator.test(property.condition);
      });
    } else {
      one.condition = nodes_where(property.condition, graph, evaluator);
    }
  }
  return cases;
}

}  // namespace plain
