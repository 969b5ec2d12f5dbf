// Small Jobs and CronJobs. `spec` is members of a flow mapping, each with a comma after it.
#pragma once

#include "library/fixture.hpp"

namespace support {

inline std::string job_with(const std::string& spec, const std::string& pod = "restartPolicy: Never") {
  return fmt::format(R"(---
apiVersion: batch/v1
kind: Job
metadata: {{ name: work }}
spec: {{ {} template: {{ spec: {{ {}, containers: [{{ name: c, image: app }}] }} }} }}
)",
                     spec, pod);
}

inline std::string cron_job_with(const std::string& policy, const std::string& image = "app",
                                 const std::string& schedule = "* * * * *") {
  return fmt::format(R"(---
apiVersion: batch/v1
kind: CronJob
metadata: {{ name: work }}
spec:
  schedule: "{}"
  concurrencyPolicy: {}
  jobTemplate: {{ spec: {{ template: {{ spec: {{ restartPolicy: Never, containers: [{{ name: c, image: {} }}] }} }} }} }}
)",
                     schedule, policy, image);
}

}  // namespace support
