// All that a user of `kuberace explore` has built up. A command that throws leaves it as it was.
#pragma once

#include <filesystem>

#include "check/trace/saved.hpp"
#include "kube/scenario/subject.hpp"
#include "report/page.hpp"
#include "runs/explore/memory.hpp"
#include "runs/explore/typed.hpp"
#include "runs/explore/walk.hpp"

namespace kr::prompt {

// What only the command line knows. Each function is given the parameters that have been set at the prompt.
struct Host {
  struct Read {
    kube::Subject subject;
    std::unique_ptr<explore::Design> design;
  };

  check::Options options;
  std::function<Read(const Settings&, const std::optional<std::string>& start)>
      read;  // From the files as they are now.
  std::function<trace::Source(const Settings&, const kube::Subject&, const std::filesystem::path& trace)> source;
};

// One reading of the model, with what has been learnt of it.
struct Stage {
  Stage(Host::Read read, const check::Options& options);

  [[nodiscard]] const core::Model& outline() const { return design->outline(); }
  [[nodiscard]] evaluate::Stepper& stepper() const { return design->stepper(); }

  kube::Subject subject;
  std::unique_ptr<explore::Design> design;
  explore::Names names;
  explore::Memory memory;
  explore::Walk walk;
  std::map<std::string, explore::Fitted> fitted{};  // By property. One that no longer compiles has none.
  std::vector<check::PropertyResult> results{};     // The latest for each property, and the newest last.
  // The counterexample or trace that was last stepped into, told with the steps of the walk that it then came to.
  std::optional<trace::Saved> entered{};
};

class Session {
 public:
  // Throws InputError.
  explicit Session(Host of) : host(std::move(of)), stage(std::make_unique<Stage>(host.read({}, {}), host.options)) {}

  // Does one command within the limits. What it has to say is added to `page`, even if it then throws.
  void execute(const std::string& line, Budget::Limits limits);

  [[nodiscard]] Budget& budget() { return budget_.value(); }

  Host host;
  Settings settings;
  std::optional<std::string> start;  // That of a trace, in place of the command line's.
  std::unique_ptr<Stage> stage;
  std::vector<explore::Typed> typed;
  report::Page page;
  bool finished = false;

 private:
  std::optional<Budget> budget_;  // A new one for each command, at the address that kept searches refer to.
};

// What to show before the first prompt.
std::string greeting(const Session& session);

}  // namespace kr::prompt
