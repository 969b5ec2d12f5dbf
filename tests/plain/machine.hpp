// What actions, processes, watches and time mean: the moves that each state allows.
#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "plain/evaluator.hpp"
#include "plain/model.hpp"

namespace plain {

// Ignoring time shows what the bounds of a model are good for.
enum class Time { Kept, Ignored };

struct State {
  Cells cells;   // The variables, then a frame for each instance of each process.
  Cells clocks;  // For each instance, the seconds it has been enabled.

  bool operator==(const State& other) const = default;
  bool operator<(const State& other) const { return std::tie(cells, clocks) < std::tie(other.cells, other.clocks); }
};

enum class Fairness { None, Weak, Strong };

// One instance of an action, of a process's start or step, or of a watch.
struct Label {
  std::string id;    // "kubelet[node-1].start(pod-2)"
  std::string name;  // "kubelet.start"
  Fairness fairness{};
  Cells arguments{};
};

struct Step {
  std::size_t instance = 0;
  State target;
};

struct Moves {
  std::vector<Step> steps;
  std::vector<std::size_t> enabled;  // Also the instances that must still wait, or are cut.
  std::optional<State> tick;         // One second later, if no deadline forbids it.
  bool cut = false;
  bool cut_stops_time = false;  // The cut step has a deadline.
  bool fault = false;
};

class Machine {
 public:
  // The model must outlive the machine.
  explicit Machine(const Model& model, Time time = Time::Kept);

  State initial();
  Moves moves(const State& state);
  // The types of the values that make up State::cells, in order.
  [[nodiscard]] const std::vector<Type>& layout() const { return layout_; }
  // By instance.
  [[nodiscard]] std::vector<Label> labels() const;

 private:
  // A process's position, then the values of `kept`. Every cell is `none` while the process is not running.
  struct Frame {
    std::size_t offset = 0;
    std::vector<Symbol> kept;
    Number position = kNone;  // Where this instance is enabled.
    Number next = kNone;
  };

  struct Instance {
    Label label;
    std::vector<Symbol> bound;
    Cells values;
    Action action{};  // For a watch, only its deadline.
    std::optional<Frame> frame{};
    const Watch* watch = nullptr;
    std::optional<Expr> cache{};
  };

  struct Window {
    Number after = 0;
    Number within = kForever;
  };

  void add_action(const Instance& base, const Action& action);
  void add_process(const Instance& base, const Process& process, std::size_t& offset);
  void prepare(const Instance& instance, const Cells& cells);
  std::optional<Window> window(const Instance& instance, const Cells& cells);
  Cells fire(const Instance& instance, const Cells& cells);
  State successor(const State& state, std::size_t fired);

  const Model& model_;
  Time time_;
  Evaluator evaluator_;
  std::vector<Type> layout_;
  std::vector<Instance> instances_;
};

}  // namespace plain
