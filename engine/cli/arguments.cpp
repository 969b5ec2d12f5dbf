#include "cli/arguments.hpp"

#include <fmt/core.h>

#include <boost/program_options.hpp>
#include <charconv>
#include <sstream>

#include "base/text.hpp"

namespace kr::cli {
namespace {

namespace po = boost::program_options;
using Words = std::vector<std::string>;

constexpr std::uint64_t kMostThreads = 1024;

constexpr const char* kOverview = R"(kuberace finds races between Kubernetes controllers.

  kuberace check TARGET...   explore every interleaving
  kuberace prove TARGET...   prove invariants with Z3, without listing the states
  kuberace solve TARGET...   find the safe values of a parameter (--for NAME)
  kuberace test  TARGET...   check every variant of a scenario against its expectations
  kuberace list  [TARGET...] bundled scenarios, and a model's properties and parameters

A TARGET is a bundled scenario's name, a .kr model, a YAML or JSON file, a directory, or - for standard input.

Examples:
  kuberace check scale-down-race
  kuberace check scale-down-race --variant taint-sleep-recheck --set delay=4s
  kuberace check deploy/ --autoscaler 1.34
  kuberace solve scale-down-race --variant taint-sleep-recheck --for delay

Exit status: 0 all hold, 1 violated, 2 bad input, 3 inconclusive, 4 internal error.
)";

po::options_description describe(Command command) {
  const auto one = [](const char* name) { return po::value<std::string>()->value_name(name); };
  const auto many = [](const char* name) { return po::value<Words>()->value_name(name); };
  po::options_description options("Options", 110);
  options.add_options()                                                                                //
      ("variant", one("NAME"), "a scenario's variant; by default its first, and for test all")         //
      ("set", many("NAME=VALUE"), "set a parameter; repeatable")                                       //
      ("library", one("DIR"), "use the models/ and properties/ in this folder")                        //
      ("kubernetes", one("RELEASE"), "whose behaviour to model; by default 1.34")                      //
      ("autoscaler", one("RELEASE"), "model this cluster autoscaler; by default the input's, if any")  //
      ("fault", many("NAME[=COUNT]"), "let this go wrong, at most COUNT times if given; repeatable")   //
      ("event", many("apply:FILE"), "apply these manifests once, at any moment; repeatable")           //
      ("nodes", one("FILE|N"), "use the Nodes in this file, or make up exactly N")                     //
      ("workload", many("KIND/NAME"), "only this and what it interacts with; repeatable")              //
      ("format", one("text|json"), "the report, on standard output")                                   //
      ("help,h", "show this help");
  if (command == Command::List) return options;
  if (command == Command::Prove) options.add_options()("any-size", "however many members each symmetric type has");
  if (command == Command::Solve) {
    options.add_options()                                                                    //
        ("for", many("NAME"), "the parameter; repeat it for the condition between several")  //
        ("step", one("AMOUNT"), "consider only multiples of this; by default 1, or 1s");
  }
  if (command == Command::Prove || command == Command::Solve) {
    options.add_options()("certificate", one("FILE"), "write the proof's obligations here, as SMT-LIB");
  } else {
    options.add_options()                                                           //
        ("coverage", "list every action that can never fire, whatever that costs")  //
        ("remedies", one("on|off"), "try usual remedies for each finding; by default on for check");
  }
  options.add_options()                                                                           //
      ("property", many("NAME"), "check only this property; repeatable")                          //
      ("strict", "ignored input is exit 2, and a scope limit reached is exit 3")                  //
      ("max-states", one("N"), "stop after this many states, as inconclusive")                    //
      ("max-memory", one("SIZE"), "the same for memory, such as 2Gi; by default most of it")      //
      ("timeout", one("DURATION"), "the same for time, such as 30s")                              //
      ("threads", one("N"), "by default, one for each core")                                      //
      ("symmetry", one("on|off"), "explore one of each set of states that differ only in names")  //
      ("reduce", one("on|off"), "check workloads apart, and leave out what cannot matter")        //
      ("backend", one("auto|native|interpreter"), "whether to compile the model to machine code");
  return options;
}

class Reader {
 public:
  explicit Reader(po::variables_map values) : values_(std::move(values)) {}

  [[nodiscard]] bool has(const char* name) const { return values_.count(name) > 0; }
  [[nodiscard]] Words all(const char* name) const { return has(name) ? values_[name].as<Words>() : Words(); }
  [[nodiscard]] std::optional<std::string> text(const char* name) const {
    return has(name) ? std::optional(values_[name].as<std::string>()) : std::nullopt;
  }

  // The index of the choice, and by default 0.
  [[nodiscard]] size_t choice(const char* name, const Words& choices) const {
    const auto found = std::ranges::find(choices, text(name).value_or(choices[0]));
    if (found == choices.end()) reject(name, "one of " + join(choices));
    return found - choices.begin();
  }

  template <class Parse>
  [[nodiscard]] auto positive(const char* name, const std::string& form, Parse parse) const
      -> decltype(parse(std::string())) {
    if (!has(name)) return {};
    const auto value = parse(text(name).value());
    if (!value || *value <= 0) reject(name, form);
    return value;
  }

  [[nodiscard]] std::optional<std::uint64_t> count(const char* name, std::uint64_t most) const {
    const std::string form =
        most == UINT64_MAX ? "a whole number above 0" : fmt::format("a whole number from 1 to {}", most);
    return positive(name, form, [&](std::string_view digits) {
      std::uint64_t value = 0;
      const bool whole = std::from_chars(digits.begin(), digits.end(), value).ptr == digits.end();
      return whole && value <= most ? std::optional(value) : std::nullopt;
    });
  }

 private:
  [[noreturn]] void reject(const char* name, const std::string& form) const {
    refuse("usage", fmt::format("--{} must be {}, not '{}'", name, form, text(name).value()));
  }

  po::variables_map values_;
};

Reader read_options(const Words& words, const po::options_description& visible) {
  po::options_description options;
  options.add(visible).add_options()("target", po::value<Words>());
  po::positional_options_description positional;
  positional.add("target", -1);
  // No abbreviations: a new option could make one ambiguous, and break a script.
  const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
  try {
    po::variables_map values;
    po::store(po::command_line_parser(words).options(options).positional(positional).style(style).run(), values);
    return Reader(std::move(values));
  } catch (const po::unknown_option& unknown) {
    Words known;
    for (const auto& option : visible.options()) known.push_back("--" + option->long_name());
    const std::string name = unknown.get_option_name().substr(0, unknown.get_option_name().find('='));
    const std::string hint = suggest(name, known);
    refuse("usage", fmt::format("this command has no option '{}'", name), {}, hint.empty() ? "see --help" : hint);
  } catch (const po::error& error) {
    refuse("usage", error.what(), {}, "see --help");
  }
}

void read_request(const Reader& reader, kube::Request& request) {
  request.targets = reader.all("target");
  request.variant = reader.text("variant");
  request.properties = reader.all("property");
  request.kubernetes = reader.text("kubernetes");
  request.autoscaler = reader.text("autoscaler");
  request.faults = reader.all("fault");
  request.nodes = reader.text("nodes");
  request.workloads = reader.all("workload");
  request.events = reader.all("event");
  for (const std::string& setting : reader.all("set")) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos) refuse("usage", fmt::format("--set must be NAME=VALUE, not '{}'", setting));
    request.settings[setting.substr(0, equals)] = {setting.substr(equals + 1)};
  }
}

}  // namespace

Arguments parse_arguments(const Words& words) {
  const Words commands{"check", "test", "list", "prove", "solve"};
  if (words.empty())
    refuse("usage", "no command was given", {}, "try 'kuberace check scale-down-race', or see 'kuberace --help'");
  if (words[0] == "--version") return {.text = "kuberace " KUBERACE_VERSION "\n"};
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    return {.text = std::string(kOverview) + "For the options, see 'kuberace check --help'.\n"};
  }
  const auto found = std::ranges::find(commands, words[0]);
  if (found == commands.end()) {
    refuse("usage", fmt::format("there is no command '{}'", words[0]), {},
           suggest_or_list(words[0], commands, "commands"));
  }
  Arguments arguments{.command = static_cast<Command>(found - commands.begin())};
  const po::options_description options = describe(arguments.command);
  const Reader reader = read_options({words.begin() + 1, words.end()}, options);
  if (reader.has("help")) {
    std::ostringstream help;
    help << kOverview << '\n' << options;
    return {.text = help.str()};
  }
  read_request(reader, arguments.request);
  if (arguments.request.targets.empty() && arguments.command != Command::List) {
    refuse("usage", fmt::format("{} needs a target", words[0]), {},
           "name a scenario (see 'kuberace list'), a file or a directory");
  }
  arguments.request.every_variant = arguments.command == Command::Test;
  arguments.library = reader.text("library");
  arguments.strict = reader.has("strict");
  arguments.json = reader.choice("format", {"text", "json"}) == 1;
  arguments.options.reduce = reader.choice("reduce", {"on", "off"}) == 0;
  arguments.request.splits = arguments.options.reduce;
  arguments.remedies =
      reader.has("remedies") ? reader.choice("remedies", {"on", "off"}) == 0 : arguments.command == Command::Check;
  arguments.any_size = reader.has("any-size");
  arguments.certificate = reader.text("certificate");
  arguments.unknowns = reader.all("for");
  arguments.step = reader.text("step");
  arguments.options.coverage = reader.has("coverage");
  arguments.options.search = {
      .threads = static_cast<int>(reader.count("threads", kMostThreads).value_or(0)),
      .symmetry = reader.choice("symmetry", {"on", "off"}) == 0,
      .backend = static_cast<search::Backend>(reader.choice("backend", {"auto", "native", "interpreter"}))};
  arguments.limits.states = reader.count("max-states", UINT64_MAX);
  arguments.limits.memory = reader.positive("max-memory", "a size such as 512Mi or 2G", kube::parse_byte_size);
  arguments.limits.time = reader.positive("timeout", "a duration such as 30s or 5m", parse_duration);
  return arguments;
}

}  // namespace kr::cli
