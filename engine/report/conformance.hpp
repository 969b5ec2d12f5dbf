// Whether the model allows a real cluster's history.
#pragma once

#include "report/report.hpp"
#include "runs/conform/conform.hpp"

namespace kr::report {

struct ConformanceReport {
  CheckReport subject;  // Its title, its time, and what is assumed, ignored and warned of.
  std::vector<Observation> observations;
  size_t events = 0;
  size_t events_followed = 0;
  conform::Result result;
};

std::string to_text(const ConformanceReport& report);
std::string to_json(const ConformanceReport& report);

}  // namespace kr::report
