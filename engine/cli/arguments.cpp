#include "cli/arguments.hpp"

#include <fmt/core.h>

#include <boost/program_options.hpp>
#include <charconv>

#include "base/text.hpp"
#include "cli/completion.hpp"
#include "cli/help.hpp"
#include "cli/terminal.hpp"

namespace kr::cli {
namespace {

namespace po = boost::program_options;
using Words = std::vector<std::string>;

constexpr std::uint64_t kMostThreads = 1024;

po::options_description describe(Command command) {
  po::options_description options;
  options.add_options()("help,h", "");
  for (const OptionEntry* option : options_of(command)) {
    if (option->form == OptionEntry::Form::Flag) options.add_options()(option->name, "");
    if (option->form == OptionEntry::Form::Once) options.add_options()(option->name, po::value<std::string>());
    if (option->form == OptionEntry::Form::Repeated) options.add_options()(option->name, po::value<Words>());
  }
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

std::pair<std::string, std::string> split_pair(const char* option, const char* form, const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos) refuse("usage", fmt::format("--{} must be {}, not '{}'", option, form, text));
  return {text.substr(0, equals), text.substr(equals + 1)};
}

Settings read_settings(const Reader& reader, const char* option) {
  Settings settings;
  for (const std::string& setting : reader.all(option)) {
    const auto [name, value] = split_pair(option, "NAME=VALUE", setting);
    settings[name] = {value};
  }
  return settings;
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
  request.name_space = reader.text("namespace");
  request.is_self_contained = reader.has("self-contained");
  request.values = reader.all("values");
  request.release = reader.text("release");
  request.acceptances = reader.all("ignore");
  request.events = reader.all("event");
  if (reader.has("start")) {
    const Words starts{kube::kSettledStart, kube::kEmptyStart};
    request.start = starts[reader.choice("start", starts)];
  }
  request.settings = read_settings(reader, "set");
}

void read_search(const Reader& reader, Arguments& arguments) {
  arguments.options.reduce = reader.choice("reduce", {"on", "off"}) == 0;
  arguments.request.splits = arguments.options.reduce;
  arguments.options.partial_order = reader.choice("partial-order", {"on", "off"}) == 0;
  if (!arguments.options.reduce && reader.text("partial-order") == "on")
    refuse("usage", "--partial-order on needs --reduce on");
  arguments.checkpoint = reader.text("checkpoint");
  arguments.resume = reader.text("resume");
  arguments.distributed = reader.has("distributed");
  arguments.options.coverage = reader.has("coverage");
  arguments.options.search = {
      .threads = static_cast<int>(reader.count("threads", kMostThreads).value_or(0)),
      .symmetry = reader.choice("symmetry", {"on", "off"}) == 0,
      .backend = static_cast<search::Backend>(reader.choice("backend", {"auto", "native", "interpreter"}))};
  arguments.limits.states = reader.count("max-states", UINT64_MAX);
  arguments.limits.memory = reader.positive("max-memory", "a size such as 512Mi or 2G", kube::parse_byte_size);
  arguments.limits.time = reader.positive("timeout", "a duration such as 30s or 5m", parse_duration);
}

std::string format_for(std::string_view file) {
  for (const auto& [ending, format] :
       {std::pair{".svg", "svg"}, {".html", "html"}, {".md", "markdown"}, {".mmd", "mermaid"}, {".itf.json", "itf"}}) {
    if (file.ends_with(ending)) return format;
  }
  return "text";
}

void read_output(const Reader& reader, const CommandEntry& command, Arguments& arguments) {
  const Words formats(command.formats.begin(), command.formats.end());
  arguments.format = formats[reader.choice("format", formats)];
  if (!reader.has("format") && reader.has("output")) arguments.format = format_for(reader.text("output").value());
  arguments.json = arguments.format == "json";
  for (const std::string& report : reader.all("report")) {
    const auto [format, path] = split_pair("report", "FORMAT=FILE", report);
    if (std::ranges::count(formats, format) == 0)
      refuse("usage", fmt::format("there is no report format '{}'", format), {},
             suggest_or_list(format, formats, "formats"));
    arguments.reports.push_back({format, path});
  }
  arguments.trace_dir = reader.text("trace-dir");
  arguments.output = reader.has("save") ? reader.text("save") : reader.text("output");
  const size_t when = reader.choice("color", {"auto", "always", "never"});
  // mpirun gives each rank a terminal, wherever its own output goes.
  arguments.colour =
      arguments.format == "text" && (when == 1 || (when == 0 && !arguments.distributed && shows_colour()));
}

void read_own_options(const Reader& reader, Arguments& arguments) {
  constexpr std::uint64_t kRuns = 1000;
  constexpr std::uint64_t kSteps = 200;
  constexpr std::uint64_t kMostSteps = 100'000;
  const bool is_a_gate =
      arguments.command == Command::Review || arguments.command == Command::Check || arguments.command == Command::Diff;
  arguments.remedies =
      reader.has("remedies") ? reader.choice("remedies", {"on", "off"}) == 0 : is_a_gate && !arguments.distributed;
  arguments.baseline = reader.text("baseline");
  arguments.new_baseline = reader.text("write-baseline");
  if (arguments.baseline && arguments.new_baseline)
    refuse("usage", "--write-baseline reads its file as well, so it cannot go with --baseline");
  arguments.fails_on_advice = reader.choice("fail-on", {"findings", "advice"}) == 1;
  arguments.verbose = reader.has("verbose") || !(is_a_gate || arguments.command == Command::Simulate);
  arguments.waivers = reader.all("waive");
  arguments.any_size = reader.has("any-size");
  arguments.certificate = reader.text("certificate");
  arguments.unknowns = reader.all("for");
  arguments.step = reader.text("step");
  arguments.old_side = {read_settings(reader, "old-set"), reader.text("old-variant"), reader.text("old-library"),
                        reader.all("old-values")};
  arguments.new_side = {read_settings(reader, "new-set"), reader.text("new-variant"), reader.text("new-library"),
                        reader.all("new-values")};
  arguments.seed = reader.text("seed") == "0" ? 0 : reader.count("seed", UINT64_MAX).value_or(1);
  arguments.runs = reader.count("runs", UINT64_MAX).value_or(kRuns);
  arguments.steps = reader.count("steps", kMostSteps).value_or(kSteps);
  arguments.histories = reader.all("history");
  arguments.titles = reader.all("title");
  arguments.hidden = reader.all("hide");
  arguments.brief = reader.has("brief");
}

const CommandEntry& command_named(const std::string& name) {
  Words names;
  for (const CommandEntry& command : all_commands()) {
    if (command.name == name) return command;
    names.emplace_back(command.name);
  }
  refuse("usage", fmt::format("there is no command '{}'", name), {}, suggest_or_list(name, names, "commands"));
}

void require_operands(const CommandEntry& command, size_t count) {
  if (count == 0 && command.operands.starts_with("TARGET")) {
    refuse("usage", fmt::format("{} needs a target", command.name), {},
           "name a scenario (see 'kuberace list'), a file or a directory");
  }
  const bool any_number = command.operands.find("...") != std::string_view::npos;
  const size_t named = command.operands.empty() ? 0 : 1 + std::ranges::count(command.operands, ' ');
  if (any_number ? count > 0 || command.operands.starts_with('[') : count == named) return;
  refuse("usage", fmt::format("{} takes {}", command.name, named == 0 ? "nothing more" : command.operands), {},
         fmt::format("see 'kuberace {} --help'", command.name));
}

}  // namespace

Arguments parse_arguments(const Words& words) {
  if (words.empty())
    refuse("usage", "no command was given", {},
           "try 'kuberace review chart/' or 'kuberace check scale-down-race', or see 'kuberace --help'");
  if (words[0] == "--version") return {.text = "kuberace " KUBERACE_VERSION "\n"};
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help")
    return {.text = words.size() > 1 ? help_for(command_named(words[1])) : overview()};
  const CommandEntry& command = command_named(words[0]);
  const Reader reader = read_options({words.begin() + 1, words.end()}, describe(command.command));
  if (reader.has("help")) return {.text = help_for(command)};

  Arguments arguments{.command = command.command};
  read_request(reader, arguments.request);
  require_operands(command, arguments.request.targets.size());
  if (command.command == Command::Completion) return {.text = completion_script(arguments.request.targets[0])};
  if (command.command == Command::Manual) return {.text = manual_page()};
  arguments.request.every_variant = arguments.command == Command::Test;
  arguments.library = reader.text("library");
  arguments.strict = reader.has("strict");
  read_search(reader, arguments);
  read_output(reader, command, arguments);
  read_own_options(reader, arguments);
  return arguments;
}

}  // namespace kr::cli
