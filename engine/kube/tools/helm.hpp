// A Helm chart as a target.
#pragma once

#include <filesystem>
#include <tuple>

#include "kube/yaml/field.hpp"

namespace kr::kube {

struct ChartOptions {
  std::vector<std::string> values{};
  std::string release{};
  std::string name_space{};
  std::string kubernetes{};

  bool operator<(const ChartOptions& other) const {
    return std::tie(values, release, name_space, kubernetes) <
           std::tie(other.values, other.release, other.name_space, other.kubernetes);
  }
};

// A folder with a Chart.yaml, or a packaged chart.
bool is_chart(const std::filesystem::path& path);

// What `helm template` makes of it, with each value placed at the line of its template. Throws InputError.
std::vector<Field> render_chart(const std::filesystem::path& chart, const ChartOptions& options);

}  // namespace kr::kube
