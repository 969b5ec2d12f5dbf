#include "cli/options.hpp"

#include <algorithm>

namespace kr::cli {
namespace {

std::vector<Command> with(std::vector<Command> commands, std::initializer_list<Command> more) {
  commands.insert(commands.end(), more);
  return commands;
}

std::vector<OptionEntry> make_options() {
  using enum Command;
  using enum OptionEntry::Form;
  const std::vector searching{Review, Check, Prove, Solve, Diff, Test, Explore};
  const std::vector running = with(searching, {Simulate, Replay});
  const std::vector loading = with(running, {List});
  const std::vector modelling = with(loading, {Conform});
  // A review chooses its own events and faults.
  const auto but_review = [](std::vector<Command> commands) {
    std::erase(commands, Review);
    return commands;
  };
  const std::vector gating{Review, Check, Prove, Diff, Test};
  return {
      {"variant", Once, "NAME", "a scenario's variant; by default its first, and for test and diff all", modelling},
      {"set", Repeated, "NAME=VALUE", "set a parameter", modelling},
      {"property", Repeated, "NAME", "only this property", running},
      {"library", Once, "DIR", "use the models/ and properties/ in this folder", with(modelling, {Lsp})},
      {"kubernetes", Once, "RELEASE", "whose behaviour to model; by default 1.34", modelling},
      {"autoscaler", Once, "RELEASE", "model this cluster autoscaler; by default the input's, if any", modelling},
      {"fault", Repeated, "NAME[=COUNT]", "let this go wrong, at most COUNT times if given", but_review(modelling)},
      {"event", Repeated, "SPEC",
       "happens once: drain:, taint:, apply:, sync:, restart:, scale: or delete:", but_review(loading)},
      {"start", Once, "settled|empty", "whether events wait until the apps have come up; by default they do",
       but_review(loading)},
      {"nodes", Once, "FILE|N", "use the Nodes in this file, or make up exactly N", loading},
      {"namespace", Once, "NAME", "where objects that name none go; by default, default", loading},
      {"values", Repeated, "FILE", "a file of values, for a target that is a Helm chart", loading},
      {"release", Once, "NAME", "of a Helm chart's release; by default release-name", loading},
      {"self-contained", Flag, "", "what a pod refers to exists only if the input has it", loading},
      {"ignore", Repeated, "KIND[/NAME]", "accept the risk that this, which is not modelled, changes a verdict",
       loading},
      {"workload", Repeated, "KIND/NAME", "judge only this; the others still take their room", loading},

      {"any-size", Flag, "", "however many members each symmetric type has", {Prove}},
      {"for", Repeated, "NAME", "the parameter, or several for the condition between them", {Solve}},
      {"step", Once, "AMOUNT", "consider only multiples of this; by default 1, or 1s", {Solve}},
      {"certificate", Once, "FILE", "write the proof's obligations here, as SMT-LIB", {Prove, Solve}},
      {"old-set", Repeated, "NAME=VALUE", "--set for the old side alone", {Diff}},
      {"new-set", Repeated, "NAME=VALUE", "--set for the new side alone", {Diff}},
      {"old-variant", Once, "NAME", "--variant for the old side alone", {Diff}},
      {"new-variant", Once, "NAME", "--variant for the new side alone", {Diff}},
      {"old-library", Once, "DIR", "--library for the old side alone", {Diff}},
      {"new-library", Once, "DIR", "--library for the new side alone", {Diff}},
      {"old-values", Repeated, "FILE", "--values for the old side alone", {Diff}},
      {"new-values", Repeated, "FILE", "--values for the new side alone", {Diff}},
      {"seed", Once, "N", "the same seed gives the same runs; by default 1", {Simulate}},
      {"runs", Once, "N", "how many runs to make; by default 1000", {Simulate}},
      {"steps", Once, "N", "the most steps in a run; by default 200", {Simulate}},
      {"save", Once, "FILE", "write the run, as far as it goes in today's model, as a trace", {Replay}},
      {"history", Repeated, "FILE", "what kubectl's watch of one kind printed", {Conform}},
      {"stdio", Flag, "", "changes nothing: some editors pass it", {Lsp}},
      {"title", Repeated, "TEXT", "a heading: one for all the traces, or one for each", {Render}},
      {"hide", Repeated, "ACTOR", "leave out this actor's steps", {Render}},
      {"brief", Flag, "", "keep the steps that the outcome depends on, and no variables", {Render}},

      {"waive",
       Repeated,
       "PROPERTY[:KIND/NAME]",
       "report this finding, but do not fail on it",
       {Review, Check, Prove, Diff}},
      {"baseline", Once, "FILE", "do not fail on the findings in this file, until they expire", {Review, Check, Diff}},
      {"write-baseline", Once, "FILE", "add the findings to this file, and drop those that are gone", {Review, Check}},
      {"fail-on", Once, "findings|advice", "whether advice fails too; by default it does not", {Review, Diff}},
      {"verbose",
       Flag,
       "",
       "show advice, whole timelines, the lags and the grounds of each verdict",
       {Review, Check, Diff, Simulate}},
      {"strict", Flag, "", "ignored input is exit 2, and a scope limit reached is exit 3",
       with(gating, {Solve, Simulate, Conform})},
      {"coverage", Flag, "", "list every action that can never fire, whatever that costs", {Check, Test}},
      {"remedies",
       Once,
       "on|off",
       "try usual remedies for each finding; by default on, but for test",
       {Review, Check, Diff, Test}},
      {"format", Once, "FORMAT", "of what goes to standard output",
       with(gating, {Solve, Simulate, Replay, Render, Conform, List})},
      {"report", Repeated, "FORMAT=FILE", "write a report to this file as well", with(gating, {Simulate})},
      {"output", Once, "FILE", "write to this file, and not to standard output", {Render}},
      {"trace-dir", Once, "DIR", "write each counterexample, witness and worst case here",
       with(gating, {Solve, Simulate})},
      {"color", Once, "auto|always|never", "by default on a terminal, unless NO_COLOR is set", with(loading, {Render})},

      {"max-states", Once, "N", "stop after this many states, as inconclusive", with(searching, {Conform})},
      {"max-memory", Once, "SIZE", "stop at this much memory, such as 2Gi; by default most of it",
       with(running, {Conform})},
      {"timeout", Once, "DURATION", "stop after this long, such as 30s", with(running, {Conform})},
      {"threads", Once, "N", "by default, one for each core", searching},
      {"symmetry", Once, "on|off", "explore one of each set of states that differ only in names", searching},
      {"reduce", Once, "on|off", "check a cluster in slices, and leave out what cannot matter", running},
      {"backend", Once, "auto|native|interpreter", "whether to compile the model to machine code", searching},
      {"partial-order",
       Once,
       "on|off",
       "the part of --reduce that leaves out orders of independent steps",
       {Check, Diff, Test}},
      {"checkpoint", Once, "DIR", "save each level of the search here, going on from any that are there", {Check}},
      {"resume", Once, "DIR", "go on from this checkpoint, which must exist", {Check}},
      {"distributed", Flag, "", "share the states among the processes that mpirun has started", {Check}},
  };
}

}  // namespace

const std::vector<CommandEntry>& all_commands() {
  using enum Command;
  static const std::vector<std::string_view> reports{"text", "json", "junit", "sarif", "markdown", "html"};
  static const std::vector<std::string_view> plain{"text", "json"};
  static const std::vector<CommandEntry> commands{
      {Review,
       "review",
       "TARGET...",
       "ask the usual questions: the install, rollouts, drains, an upgrade, lost nodes",
       "0 no finding, 1 a finding, 3 inconclusive",
       reports,
       {"review chart/ --values prod.yaml", "review deploy/ --nodes nodes.yaml --baseline kuberace-baseline.yaml"}},
      {Check,
       "check",
       "TARGET...",
       "explore every interleaving",
       "0 all hold, 1 one is violated, 3 inconclusive",
       reports,
       {"check scale-down-race", "check scale-down-race --variant taint-sleep-recheck --set delay=4s",
        "check deploy/ --event drain:any --report sarif=kuberace.sarif --trace-dir traces"}},
      {Prove,
       "prove",
       "TARGET...",
       "prove invariants by induction, with Z3",
       "0 all are proved, 1 one is violated, 3 inconclusive",
       reports,
       {"prove restart-count --variant current", "prove model.kr --any-size --certificate proof.smt2"}},
      {Solve,
       "solve",
       "TARGET...",
       "find the safe values of a parameter (--for NAME)",
       "0 some are safe, 1 none is, 3 some are undecided",
       plain,
       {"solve scale-down-race --variant taint-sleep-recheck --for delay",
        "solve model.kr --for delay --for lag --step 100ms"}},
      {Diff,
       "diff",
       "OLD NEW",
       "what a change breaks and fixes, as it rolls out and afterwards",
       "0 no regression, 1 a regression, 3 a side is inconclusive",
       reports,
       {"diff scale-down-race scale-down-race --variant taint-sleep-recheck --new-set delay=3s",
        "diff base/deploy deploy --format markdown"}},
      {Test,
       "test",
       "TARGET...",
       "check every variant of a scenario against its expectations",
       "0 all are met, 1 one is not, 3 one was cut short",
       reports,
       {"test scale-down-race", "test scenario.yaml --report junit=results.xml"}},
      {Explore,
       "explore",
       "TARGET...",
       "step through a model and try invariants, at a prompt",
       "0 at the end",
       {"text"},
       {"explore scale-down-race", "explore deploy/ --event drain:any"}},
      {Simulate,
       "simulate",
       "TARGET...",
       "seeded random runs, for a model that is too large to search",
       "1 a violation is found, 3 none is",
       reports,
       {"simulate scale-down-race --seed 7", "simulate deploy/ --fault api-error --runs 100000"}},
      {Replay,
       "replay",
       "TRACE [TARGET...]",
       "take a saved trace's steps in today's model",
       "1 it still violates, 0 it no longer does",
       plain,
       {"replay traces/no_pod_on_deleted_node.json",
        "replay traces/no_pod_on_deleted_node.json --variant taint-sleep-recheck --save fixed.json"}},
      {Render,
       "render",
       "TRACE...",
       "draw saved traces as a timeline for docs",
       "0 it is drawn",
       {"text", "markdown", "mermaid", "svg", "html", "itf"},
       {"render traces/no_pod_on_deleted_node.json --brief --output race.svg",
        "render bug.json fixed.json --format html --title 'Before' --title 'After' --hide job"}},
      {Conform,
       "conform",
       "TARGET...",
       "could the model have done what a real cluster did? (--history FILE)",
       "0 it could, 1 it could not, 3 inconclusive",
       plain,
       {"conform deploy/ --history pods.json --history jobs.json --history nodes.json",
        "conform deploy/ --history pods.json --kubernetes 1.30 --fault container-crash"}},
      {List,
       "list",
       "[TARGET...]",
       "bundled scenarios, and a model's properties and parameters",
       "0 it is listed",
       plain,
       {"list", "list scale-down-race"}},
      {Lsp,
       "lsp",
       "",
       "serve an editor of .kr files, on standard input and output",
       "0 the editor shut it down, 1 it left without doing so",
       {"text"},
       {"lsp"}},
      {Completion,
       "completion",
       "bash|zsh|fish",
       "print a shell's completion script",
       "0 it is printed",
       {"text"},
       {"completion bash"}},
      {Manual, "manual", "", "print the manual page, as roff", "0 it is printed", {"text"}, {"manual | man -l -"}},
  };
  return commands;
}

std::vector<const OptionEntry*> options_of(Command command) {
  static const std::vector<OptionEntry> options = make_options();
  std::vector<const OptionEntry*> own;
  for (const OptionEntry& option : options) {
    if (std::ranges::count(option.commands, command) > 0) own.push_back(&option);
  }
  return own;
}

}  // namespace kr::cli
