#include "cli/prompt/commands.hpp"

#include "cli/prompt/glossary.hpp"

namespace kr::prompt {
namespace {

struct Topic {
  std::string_view title;
  std::vector<Command> commands;
};

void show_help(Session& session, const std::string& name);

std::vector<Topic> make_topics() {
  using Of = Command::Operand;
  using Text = const std::string&;
  return {
      {"Look",
       {{"get",
         "[KIND [NAME]]",
         Of::Resource,
         get_resources,
         "the objects, as kubectl would show them, and the stale caches",
         "It takes -o wide|name|yaml, -n, -A, -l, --field-selector, --show-labels and --no-headers. With no -n, every "
         "namespace is shown. Without manifests it shows the model's variables.",
         {"get", "get pods -o wide", "get no node-a --show-labels", "get job/etl -n default"}},
        {"describe",
         "KIND [NAME]",
         Of::Resource,
         describe_resources,
         "each field of the objects, and the steps that concern them",
         "It takes what 'get' does, or a name alone.",
         {"describe node node-a", "describe job/etl"}},
        {"kubectl", "get|describe ...", Of::Resource, as_kubectl, "the same", "", {"kubectl get pods -A"}},
        {"state",
         "[PREFIX]",
         Of::Variable,
         show_state,
         "every variable, under the name that an expression uses",
         "With no prefix, it also shows where each running process waits.",
         {"state pod"}},
        {"caches",
         "[NAME]",
         Of::Cache,
         show_caches,
         "what each controller believes, and where that is stale",
         "With part of a name, it shows all that those caches hold.",
         {"caches", "caches scheduler"}},
        {"print",
         "EXPRESSION",
         Of::Expression,
         print_value,
         "the value of an expression here",
         "The word 'print' can be left out. old(...) is the value before the last step.",
         {"print count p: Pod { p.status.phase == Running }", "etl-0.spec.nodeName", "pod[etl-0]"}}}},
      {"Move",
       {{"steps", "[WORDS]", Of::Step, list_steps, "the steps that are enabled here", "", {"steps", "steps scheduler"}},
        {"step",
         "NUMBER|WORDS",
         Of::Step,
         take_step,
         "take one",
         "By its number in 'steps', or by parts of its id. Time passes if it has to wait. A number alone does the "
         "same.",
         {"step 2", "step taint node-a"}},
        {"wait",
         "[DURATION]",
         Of::Other,
         let_time_pass,
         "let time pass",
         "With no duration, until a step becomes ready or due. Time cannot pass a deadline.",
         {"wait 3s"}},
        {"why",
         "WORDS",
         Of::Action,
         explain_action,
         "why an action can or cannot be taken",
         "It names each part of the guard that is false, with the values that make it so.",
         {"why delete node-a"}},
        {"back",
         "[COUNT]",
         Of::Other,
         go_back,
         "undo steps",
         "They stay ahead of you until you take another.",
         {"back 2"}},
        {"next", "[COUNT]", Of::Other, go_forward, "take the steps that are ahead of you", "", {"next"}},
        {"goto", "NUMBER|end", Of::Other, go_to, "go to just after a step of the run", "0 is the start.", {"goto 0"}},
        {"restart",
         "[NUMBER]",
         Of::Other,
         start_again,
         "drop the run and begin another",
         "The number chooses among several initial states.",
         {"restart"}},
        {"timeline", "", Of::Other, show_timeline, "the run, and your place in it"}}},
      {"Ask",
       {{"invariant",
         "CONDITION",
         Of::Expression,
         [](Session& session, Text text) { try_property(session, "invariant", text); },
         "does it hold in every run? If not, the shortest counterexample",
         "It is about all runs from the start, wherever you stand. 'NAME:' before it names it. A pod, node or object "
         "is "
         "named as in timelines.",
         {"invariant forall p: Pod { p.status.phase == Running implies p.spec.nodeName != none }",
          "invariant etl.status.failed == 0", "invariant one_at_a_time: count p: Pod { unfinished(p) } <= 1"}},
        {"reach",
         "CONDITION",
         Of::Expression,
         find_way,
         "the shortest way from the start to such a state",
         "",
         {"reach etl-0.status.phase == Running"}},
        {"reachable",
         "CONDITION",
         Of::Expression,
         [](Session& session, Text text) { try_property(session, "reachable", text); },
         "the same, kept as a property",
         "",
         {"reachable finishes: etl.status.succeeded == 1"}},
        {"liveness",
         "CLAIM",
         Of::Expression,
         [](Session& session, Text text) { try_property(session, "liveness", text); },
         "does it come about in every fair run?",
         "",
         {"liveness eventually etl.status.conditions.Complete"}},
        {"rate",
         "CLAIM",
         Of::Expression,
         [](Session& session, Text text) { try_property(session, "rate", text); },
         "how often can it happen?",
         "",
         {"rate job.create <= 2 per 1m"}},
        {"check",
         "[PROPERTY...]",
         Of::Property,
         check_properties,
         "check the model's properties and yours",
         "",
         {"check", "check no_pod_on_deleted_node"}},
        {"properties", "", Of::Other, list_properties, "the properties, with the verdicts known so far"},
        {"forget",
         "PROPERTY",
         Of::Property,
         forget_property,
         "drop a property that you typed",
         "",
         {"forget invariant_1"}},
        {"assumptions", "", Of::Other, show_assumptions,
         "what the model takes for granted, and the input that it ignores"}}},
      {"Change and keep",
       {{"load",
         "[PROPERTY|FILE]",
         Of::Trace,
         load_run,
         "step into a counterexample or a saved trace",
         "By default the last one that was shown. You stand at its end: go back, and take another step to branch.",
         {"load", "load traces/no_pod_on_deleted_node.json"}},
        {"set",
         "[NAME=VALUE...]",
         Of::Parameter,
         set_parameters,
         "change parameters, or list them",
         "Your properties are kept, and as much of the run as is still possible.",
         {"set delay=3s"}},
        {"reload", "", Of::Other, reload_model, "read the edited model and manifests again",
         "Your properties are kept, and as much of the run as is still possible."},
        {"save",
         "trace|invariants FILE",
         Of::Saving,
         save_work,
         "write the run up to here, or the properties that you typed",
         "'kuberace render' and 'kuberace replay' read the trace. The .kr file is one more target for 'kuberace "
         "check'.",
         {"save trace race.json", "save invariants mine.kr"}},
        {"help",
         "[WORD]",
         Of::Command,
         show_help,
         "this list, or more about a command, a kind or a name in the model",
         "",
         {"help invariant", "help pod", "help fields"}},
        {"quit", "", Of::Other, [](Session& session, Text) { session.finished = true; }, "leave, as does Ctrl-D"}}},
  };
}

const std::vector<Topic>& topics() {
  static const std::vector<Topic> all = make_topics();
  return all;
}

void show_help(Session& session, const std::string& name) {
  report::Page& page = session.page;
  if (name.empty()) {
    for (const Topic& topic : topics()) {
      page.line("{}", topic.title);
      for (const Command& command : topic.commands)
        page.line("  {:<28}{}", fmt::format("{} {}", command.name, command.operands), command.summary);
    }
    add_glossary(session);
    return page.line(
        "'help COMMAND' has examples, and 'help pod' explains a kind's fields. Ctrl-C stops a search and keeps "
        "everything else.");
  }
  const Command* command = find_command(name);
  if (command == nullptr && add_entry(session, name)) return;
  if (command == nullptr)
    refuse("unknown-command", fmt::format("there is no command '{}'", name), {}, suggest(name, command_names()));
  page.line("{} {}   {}", command->name, command->operands, command->summary);
  if (!command->detail.empty()) page.line("{}", command->detail);
  page.section("Examples", {command->examples.begin(), command->examples.end()});
}

}  // namespace

const Command* find_command(std::string_view name) {
  static const std::map<std::string_view, std::string_view> synonyms{
      {"exit", "quit"}, {"?", "help"}, {"eval", "print"}, {"take", "step"}, {"undo", "back"}};
  if (const auto synonym = synonyms.find(name); synonym != synonyms.end()) name = synonym->second;
  for (const Topic& topic : topics()) {
    const auto found = std::ranges::find(topic.commands, name, &Command::name);
    if (found != topic.commands.end()) return &*found;
  }
  return nullptr;
}

std::vector<std::string> command_names() {
  std::vector<std::string> names;
  for (const Topic& topic : topics()) {
    for (const Command& command : topic.commands) names.emplace_back(command.name);
  }
  return names;
}

}  // namespace kr::prompt
