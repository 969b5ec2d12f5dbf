// Pipes commands into `kuberace explore`.
#pragma once

#include <catch2/catch.hpp>

#include "support/program.hpp"

namespace support {

struct Transcript {
  Words answers;  // One for each command.
  std::string complaints;
};

inline Transcript explore(const Words& arguments, const Words& commands) {
  constexpr std::string_view kPrompt = "kuberace> ";
  Setup setup;
  for (const std::string& command : commands) setup.input += command + '\n';
  const Outcome outcome = run(Words{"explore"} + arguments, setup);
  INFO(outcome.out << outcome.err);
  REQUIRE(outcome.status == 0);
  Transcript transcript{.complaints = outcome.err};
  for (size_t at = outcome.out.find(kPrompt); at != std::string::npos;) {
    const size_t start = outcome.out.find('\n', at) + 1;
    at = outcome.out.find(kPrompt, start);
    transcript.answers.push_back(outcome.out.substr(start, at - start));
  }
  REQUIRE(transcript.answers.size() == commands.size());
  return transcript;
}

}  // namespace support
