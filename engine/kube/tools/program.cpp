#include "kube/tools/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/process.hpp>
#include <future>

#include "base/error.hpp"
#include "base/text.hpp"

namespace kr::kube {

namespace process = boost::process;

bool is_on_the_path(const std::string& program) { return !process::search_path(program).empty(); }

std::string output_of(const std::string& program, const std::vector<std::string>& arguments,
                      const std::regex& quotations) {
  boost::asio::io_context pipes;
  std::future<std::string> output;
  std::future<std::string> complaints;
  std::error_code failure;
  process::child child(process::search_path(program), process::args(arguments), process::std_in.close(),
                       (process::std_out > output), (process::std_err > complaints),
                       process::env["KUBECONFIG"] = "/dev/null", pipes, failure);
  if (failure) refuse("render-failed", fmt::format("cannot start {}: {}", program, failure.message()));
  pipes.run();
  child.wait(failure);
  if (child.exit_code() == 0) return output.get();

  std::vector<std::string> lines;
  boost::split(lines, complaints.get(), [](char letter) { return letter == '\n'; });
  for (std::string& line : lines) boost::trim(line);
  std::erase(lines, "");
  // std::regex recurses for each letter of a match.
  constexpr size_t kLongest = 2000;
  const std::string message = std::regex_replace(join(lines, " ").substr(0, kLongest), quotations, "...");
  refuse("render-failed", fmt::format("{} failed: {}", program, message), {},
         fmt::format("it was run as: {} {}", program, join(arguments, " ")));
}

std::string as_local_path(const std::string& path) {
  return path.starts_with('/') || path.starts_with("./") || path.starts_with("../") ? path : "./" + path;
}

}  // namespace kr::kube
