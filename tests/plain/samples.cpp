#include "plain/samples.hpp"

#include <utility>

namespace plain {
namespace {

enum NodeStatus : Number { Live, Tainted, Deleted };
enum Phase : Number { Absent, Pending, Assumed, Bound, Running, Failed };
enum Stage : Number { Idle, Chosen, Waiting, Cleared };

Expr equal(const Expr& left, const Expr& right) { return binary(left, Op::Equal, right); }
Expr unequal(const Expr& left, const Expr& right) { return binary(left, Op::Unequal, right); }

Action action(std::string name, std::vector<Symbol> parameters, const std::vector<Expr>& guard, Block body) {
  return {
      .name = std::move(name), .parameters = std::move(parameters), .guard = all_of(guard), .body = std::move(body)};
}

Type node_status() { return enumeration("NodeStatus", {"Live", "Tainted", "Deleted"}); }

// Every rule speaks of one node `n` and one pod `p`, whether an action, an actor or a quantifier binds them.
class ScaleDown {
 public:
  ScaleDown(Number nodes, Number pods)
      : n_(add_local(model_, "n", add_type(model_, symmetric("Node", nodes)))),
        p_(add_local(model_, "p", add_type(model_, symmetric("Pod", pods)))),
        node_(for_node("node", add_type(model_, node_status()))),
        pod_(at(named(add_variable(model_, "pod", array_of(p_->type, pod_state()))), named(p_))),
        phase_(field(pod_, 0)),
        host_(field(pod_, 1)),
        restarts_(field(pod_, 2)),
        open_(for_node("open", boolean(), 1)),
        runs_on_(all_of({equal(host_, named(n_)), is_in(phase_, {Bound, Running})})) {}

  Model build(Fix fix) {
    model_.actors = {job(), scheduler(), kubelet(), container(), autoscaler(fix)};
    const Expr safe = binary(runs_on_, Op::Implies, is_not(node_, Deleted));
    const Expr monotonic = binary(is_not(phase_, Absent), Op::Implies, binary(restarts_, Op::AtLeast, old(restarts_)));
    model_.properties = {{"no_pod_on_deleted_node", Claim::Invariant, quantify(Op::Forall, {p_, n_}, safe)},
                         {"restart_count_monotonic", Claim::Invariant, quantify(Op::Forall, {p_}, monotonic)}};
    return model_;
  }

 private:
  Expr for_node(std::string name, const Type& type, std::optional<Number> fill = {}) {
    return at(named(add_variable(model_, std::move(name), array_of(n_->type, type), nullptr, fill)), named(n_));
  }

  Type pod_state() {
    const Type phase =
        add_type(model_, enumeration("Phase", {"Absent", "Pending", "Assumed", "Bound", "Running", "Failed"}));
    return add_type(model_,
                    structure("PodState", {"phase", "node", "restarts"}, {phase, optional_of(n_->type), range(0, 1)}));
  }

  Actor job() {
    const Expr failures = named(add_variable(model_, "failures", range(0, 2)));
    const Expr one_more = binary(binary(failures, Op::Add, integer(1)), Op::Min, integer(2));
    return {.name = "job",
            .actions = {action("create", {p_}, {is(phase_, Absent), binary(failures, Op::Less, integer(2))},
                               {set(phase_, Pending)}),
                        action("count_failure", {p_}, {is(phase_, Failed)},
                               {assign(pod_, record(pod_.type)), assign(failures, one_more)}),
                        action("resubmit", {}, {is(failures, 2), quantify(Op::Forall, {p_}, is(phase_, Absent))},
                               {set(failures, 0)})}};
  }

  Actor scheduler() {
    return {.name = "scheduler",
            .actions = {action("sync", {n_}, {unequal(open_, is(node_, Live))}, {assign(open_, is(node_, Live))}),
                        action("assume", {p_, n_}, {is(phase_, Pending), open_},
                               {set(phase_, Assumed), assign(host_, named(n_))}),
                        action("bind", {p_}, {is(phase_, Assumed)}, {set(phase_, Bound)})}};
  }

  Actor kubelet() {
    const Action start =
        action("start", {p_}, {runs_on_, is(phase_, Bound), is_not(node_, Deleted)}, {set(phase_, Running)});
    return {.name = "kubelet", .index = {n_}, .actions = {start}};
  }

  Actor container() {
    const Expr running = is(phase_, Running);
    return {.name = "container",
            .index = {p_},
            .environment = true,
            .actions = {action("crash", {}, {running, is(restarts_, 0)}, {{Do::Increase, {restarts_, integer(1)}}}),
                        action("fail", {}, {running}, {set(phase_, Failed)}),
                        action("finish", {}, {running}, {assign(pod_, record(pod_.type))})}};
  }

  Actor autoscaler(Fix fix) {
    const Expr busy = for_node("busy", boolean());
    const Expr stage =
        for_node("stage", add_type(model_, enumeration("Stage", {"Idle", "Chosen", "Waiting", "Cleared"})));
    const Expr occupied = quantify(Op::Exists, {p_}, runs_on_);
    const Expr in_flight = quantify(Op::Exists, {p_}, all_of({equal(host_, named(n_)), is(phase_, Assumed)}));
    const Expr settled = all_of({negation(open_), negation(in_flight), equal(busy, occupied)});
    return {.name = "autoscaler",
            .actions = {
                action("sync", {n_}, {unequal(busy, occupied)}, {assign(busy, occupied)}),
                action("choose", {n_}, {is(stage, Idle), is(node_, Live), negation(busy)}, {set(stage, Chosen)}),
                action("taint", {n_}, {is(stage, Chosen)},
                       {set(node_, Tainted), set(stage, fix == Fix::None ? Cleared : Waiting)}),
                action("recheck", {n_}, {is(stage, Waiting), fix == Fix::Barrier ? settled : truth(true)},
                       {when(busy, {set(node_, Live), set(stage, Idle)}, {set(stage, Cleared)})}),
                action("delete", {n_}, {is(stage, Cleared)}, {set(node_, Deleted), set(stage, Idle)}),
                action("scale_up", {n_}, {is(node_, Deleted), quantify(Op::Exists, {p_}, is(phase_, Pending))},
                       {set(node_, Live)}),
            }};
  }

  Model model_;
  Symbol n_;
  Symbol p_;
  Expr node_;
  Expr pod_;
  Expr phase_;
  Expr host_;
  Expr restarts_;
  Expr open_;
  Expr runs_on_;
};

}  // namespace

Model scale_down(Number nodes, Number pods, Fix fix) { return ScaleDown(nodes, pods).build(fix); }

Model taint_delay(const TaintDelay& settings) {
  Model model;
  const Symbol n = add_local(model, "n", add_type(model, symmetric("Node", settings.nodes)));
  const Symbol p = add_local(model, "p", add_type(model, symmetric("Pod", settings.pods)));
  const Expr nodes = named(add_variable(model, "node", array_of(n->type, add_type(model, node_status()))));
  const Expr bindings = named(add_variable(model, "bound_to", array_of(p->type, optional_of(n->type))));
  const Expr node = at(nodes, named(n));
  const Expr host = at(bindings, named(p));

  Actor scheduler{"scheduler"};
  const Expr node_cache = named(add_watch(model, scheduler, "node_cache", nodes, seconds(settings.scheduler_lag)));
  scheduler.processes.push_back(
      {{p},
       action("schedule", {n}, {is(host, kNone), is(at(node_cache, named(n)), Live)}, {}),
       {{.name = "bind", .within = seconds(settings.bind_latency), .body = {assign(host, named(n))}}}});

  Actor autoscaler{"autoscaler"};
  const Expr pod_cache = named(add_watch(model, autoscaler, "pod_cache", bindings, seconds(settings.autoscaler_lag)));
  const Expr looks_empty = quantify(Op::Forall, {p}, unequal(at(pod_cache, named(p)), named(n)));
  const Statement give_up = when(negation(looks_empty), {set(node, Live), {Do::Stop}});
  autoscaler.processes.push_back({{n},
                                  action("scale_down", {}, {is(node, Live), looks_empty}, {}),
                                  {{.name = "taint", .body = {set(node, Tainted)}},
                                   {.name = "recheck", .after = seconds(settings.delay), .body = {give_up}},
                                   {.name = "delete", .body = {set(node, Deleted)}}}});

  model.actors = {scheduler, autoscaler};
  const Expr safe = binary(equal(host, named(n)), Op::Implies, is_not(node, Deleted));
  model.properties = {{"no_pod_on_deleted_node", Claim::Invariant, quantify(Op::Forall, {p, n}, safe)},
                      {"can_scale_down", Claim::Reachable, quantify(Op::Exists, {n}, is(node, Deleted))}};
  return model;
}

Model stuck_pull(Registry registry, bool count_pull_failures) {
  enum Job : Number { Queued, BackingOff, Started, Succeeded, GivenUp };
  constexpr Number kBackoffLimit = 2;
  Model model;
  const Type phases = enumeration("Phase", {"Pending", "BackingOff", "Running", "Succeeded", "Failed"});
  const Expr phase = named(add_variable(model, "phase", add_type(model, phases)));
  const Expr failures = named(add_variable(model, "pull_failures", range(0, kBackoffLimit)));
  const Expr one_more = binary(binary(failures, Op::Add, integer(1)), Op::Min, integer(kBackoffLimit));
  const Statement fail = when(all_of({truth(count_pull_failures), is(failures, kBackoffLimit)}), {set(phase, GivenUp)},
                              {set(phase, BackingOff), assign(failures, one_more)});
  Action pull = action("pull", {}, {is(phase, Queued), truth(registry != Registry::Down)}, {set(phase, Started)});
  pull.strong = true;
  model.actors = {
      {.name = "kubelet",
       .actions = {pull, action("pull_fails", {}, {is(phase, Queued), truth(registry != Registry::Up)}, {fail}),
                   action("retry", {}, {is(phase, BackingOff)}, {set(phase, Queued)}),
                   action("finish", {}, {is(phase, Started)}, {set(phase, Succeeded)})}}};
  model.properties = {{"job_finishes", Claim::Eventually, is_in(phase, {Succeeded, GivenUp})},
                      {.name = "back_off_ends",
                       .claim = Claim::LeadsTo,
                       .condition = is(phase, Queued),
                       .trigger = is(phase, BackingOff)},
                      {"stays_succeeded", Claim::EventuallyAlways, is(phase, Succeeded)}};
  return model;
}

Model crash_loop(Number initial, Number cap) {
  Model model;
  model.longest_wait = cap;
  const Expr crashed = named(add_variable(model, "crashed", boolean()));
  const Expr wait = named(add_variable(model, "wait", range(0, cap)));
  const Expr doubled = binary(binary(integer(2), Op::Multiply, wait), Op::Max, integer(initial));
  Action restart =
      action("restart", {}, {crashed}, {set(crashed, 0), assign(wait, binary(doubled, Op::Min, integer(cap)))});
  restart.after = restart.within = binary(wait, Op::Multiply, seconds(1));
  model.actors = {{.name = "container",
                   .environment = true,
                   .actions = {action("crash", {}, {negation(crashed)}, {set(crashed, 1)})}},
                  {.name = "kubelet", .actions = {restart}}};
  model.properties = {{.name = "restart_load",
                       .claim = Claim::Rate,
                       .condition = truth(true),
                       .action = "kubelet.restart",
                       .allowed = 6,
                       .window = 300}};
  return model;
}

Model shared_lock(bool strong) {
  Model model;
  const Symbol w = add_local(model, "w", add_type(model, symmetric("Worker", 2)));
  const Expr holder = named(add_variable(model, "holder", optional_of(w->type)));
  const Expr holds = equal(holder, named(w));
  Action take = action("take", {}, {is(holder, kNone)}, {assign(holder, named(w))});
  take.strong = strong;
  model.actors = {
      {.name = "worker", .index = {w}, .actions = {take, action("give_back", {}, {holds}, {set(holder, kNone)})}}};
  model.properties = {{.name = "each_gets_it", .claim = Claim::AlwaysEventually, .condition = holds, .quantified = {w}},
                      {"someone_gets_it", Claim::AlwaysEventually, is_not(holder, kNone)}};
  return model;
}

}  // namespace plain
