// The prompt's commands. Each is given the rest of its line, and throws InputError for a mistake.
#pragma once

#include "cli/prompt/session.hpp"

namespace kr::prompt {

struct Command {
  // What its operand is made of, for completion.
  enum class Operand : std::uint8_t {
    Other,
    Expression,
    Resource,
    Variable,
    Cache,
    Step,
    Action,
    Property,
    Parameter,
    Trace,
    Saving,
    Command
  };

  std::string_view name;
  std::string_view operands;  // In brackets if they can be left out.
  Operand operand;
  void (*run)(Session&, const std::string&);
  std::string_view summary;
  std::string_view detail{};
  std::vector<std::string_view> examples{};
};

const Command* find_command(std::string_view name);
std::vector<std::string> command_names();

// looking.cpp
void get_resources(Session& session, const std::string& words);
void describe_resources(Session& session, const std::string& words);
void as_kubectl(Session& session, const std::string& words);
void show_state(Session& session, const std::string& prefix);
void show_caches(Session& session, const std::string& part);
void print_value(Session& session, const std::string& expression);

// stepping.cpp
void list_steps(Session& session, const std::string& filter);
void take_step(Session& session, const std::string& choice);
void let_time_pass(Session& session, const std::string& duration);
void go_back(Session& session, const std::string& count);
void go_forward(Session& session, const std::string& count);
void go_to(Session& session, const std::string& place);
void start_again(Session& session, const std::string& initial);
void explain_action(Session& session, const std::string& words);
void show_timeline(Session& session, const std::string& nothing);

// asking.cpp
void try_property(Session& session, const std::string& keyword, const std::string& text);
void find_way(Session& session, const std::string& condition);
void check_properties(Session& session, const std::string& names);
void list_properties(Session& session, const std::string& nothing);
void forget_property(Session& session, const std::string& name);
void show_assumptions(Session& session, const std::string& nothing);

// keeping.cpp
void load_run(Session& session, const std::string& what);
void save_work(Session& session, const std::string& words);
void set_parameters(Session& session, const std::string& assignments);
void reload_model(Session& session, const std::string& nothing);

}  // namespace kr::prompt
