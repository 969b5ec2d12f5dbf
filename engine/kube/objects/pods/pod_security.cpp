#include "kube/objects/pods/pod_security.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/text.hpp"
#include "kube/objects/pods/admission.hpp"
#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/release.hpp"

namespace kr::kube {
namespace {

using Test = std::function<bool(const Field&)>;

class Inspection {
 public:
  Inspection(const Field& pod, std::int64_t version)
      : pod_(pod), spec_(pod["spec"]), containers_(all_containers(spec_)), version_(version) {}

  [[nodiscard]] const std::vector<std::string>& faults() const { return faults_; }

  void check_baseline(const PodTemplate& read) {
    for (const char* key : {"hostNetwork", "hostPID", "hostIPC"}) forbid(spec_[key].boolean(), key);
    forbid(in_any_context([](const Field& context) { return context["windowsOptions"]["hostProcess"].boolean(); }),
           "hostProcess");
    forbid(in_any_context([](const Field& context) { return context["privileged"].boolean(); }), "privileged");
    forbid(adds_other_than({"AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD",
                            "NET_BIND_SERVICE", "SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT"}),
           "an added capability");
    forbid(std::ranges::any_of(spec_["volumes"].items(), [](const Field& volume) { return bool(volume["hostPath"]); }),
           "a hostPath volume");
    forbid(!read.host_ports.empty() || std::ranges::any_of(spec_["initContainers"].items(), has_a_host_port),
           "a hostPort");
    forbid(is_unconfined("appArmorProfile") || unconfines_by_annotation(), "an unconfined appArmorProfile");
    forbid(in_any_context([&](const Field& context) { return has_custom_selinux(context["seLinuxOptions"]); }),
           "these seLinuxOptions");
    forbid(unmasks_proc() && !has_own_users(), "this procMount");
    forbid(is_unconfined("seccompProfile"), "an unconfined seccompProfile");
    constexpr std::int64_t kFirstList = release(1, 22);  // Each earlier version of the level has it too.
    for (const Field& sysctl : spec_["securityContext"]["sysctls"].items())
      forbid(!is_safe_sysctl(sysctl["name"].text(), std::max(version_, kFirstList)), "an unsafe sysctl");
    forbid(version_ >= release(1, 34) && std::ranges::any_of(containers_, probes_a_host),
           "a probe or hook with a host");
  }

  void check_restricted() {
    forbid(std::ranges::any_of(spec_["volumes"].items(), has_restricted_source), "this type of volume");
    forbid(unmasks_proc(), "this procMount");
    forbid(!has_own_users() && !in_force_everywhere("runAsNonRoot", [](const Field& value) { return value.boolean(); }),
           "the lack of runAsNonRoot: true");
    forbid(version_ >= release(1, 23) && !has_own_users() &&
               in_any_context([](const Field& context) { return context["runAsUser"].integer() == 0; }),
           "runAsUser: 0");
    if (version_ < release(1, 8) || (version_ >= release(1, 25) && spec_["os"]["name"].text() == "windows")) return;
    forbid(!in_each_container([](const Field& context) {
      return context["allowPrivilegeEscalation"] && !context["allowPrivilegeEscalation"].boolean();
    }),
           "the lack of allowPrivilegeEscalation: false");
    forbid(version_ >= release(1, 19) &&
               !in_force_everywhere("seccompProfile", [](const Field& profile) { return bool(profile["type"]); }),
           "the lack of a seccompProfile");
    if (version_ < release(1, 22)) return;
    forbid(!in_each_container([](const Field& context) {
      return std::ranges::count(context["capabilities"]["drop"].texts(), "ALL") > 0;
    }),
           "the lack of capabilities.drop: [ALL]");
    forbid(adds_other_than({"NET_BIND_SERVICE"}), "an added capability");
  }

 private:
  void forbid(bool is_so, const std::string& fault) {
    if (is_so && std::ranges::count(faults_, fault) == 0) faults_.push_back(fault);
  }

  // Root in a user namespace is not the node's.
  [[nodiscard]] bool has_own_users() const {
    return version_ >= release(1, 35) && spec_["hostUsers"] && !spec_["hostUsers"].boolean();
  }

  [[nodiscard]] bool unmasks_proc() const {
    return in_any_context([](const Field& context) { return context["procMount"].text("Default") != "Default"; });
  }

  [[nodiscard]] bool in_each_container(const Test& test) const {
    return std::ranges::all_of(containers_, [&](const Field& container) { return test(container["securityContext"]); });
  }

  [[nodiscard]] bool in_any_context(const Test& test) const {
    return test(spec_["securityContext"]) || !in_each_container(std::not_fn(test));
  }

  // A container's own value beats the pod's, but a bad one is refused even where it is beaten.
  [[nodiscard]] bool in_force_everywhere(const char* key, const Test& is_good) const {
    const Field of_pod = spec_["securityContext"][key];
    return (!of_pod || is_good(of_pod)) &&
           in_each_container([&](const Field& context) { return is_good(context[key] ? context[key] : of_pod); });
  }

  [[nodiscard]] bool adds_other_than(Words allowed) const {
    return in_any_context([&](const Field& context) {
      return !std::ranges::all_of(context["capabilities"]["add"].texts(),
                                  [&](const std::string& name) { return is_one_of(name, allowed); });
    });
  }

  [[nodiscard]] bool is_unconfined(const char* profile) const {
    return in_any_context([&](const Field& context) { return context[profile]["type"].text() == "Unconfined"; });
  }

  [[nodiscard]] bool unconfines_by_annotation() const {
    return std::ranges::any_of(pod_["metadata"]["annotations"].members(), [](const Field& annotation) {
      return annotation.key().starts_with("container.apparmor.security.beta.kubernetes.io/") &&
             !is_one_of(annotation.text(), {"", "runtime/default"}) && !annotation.text().starts_with("localhost/");
    });
  }

  [[nodiscard]] bool has_custom_selinux(const Field& options) const {
    const std::string type = options["type"].text();
    return !options["user"].empty() || !options["role"].empty() ||
           !(is_one_of(type, {"", "container_t", "container_init_t", "container_kvm_t"}) ||
             (type == "container_engine_t" && version_ >= release(1, 31)));
  }

  static bool has_a_host_port(const Field& container) {
    return std::ranges::any_of(container["ports"].items(),
                               [](const Field& port) { return port["hostPort"].integer().value_or(0) != 0; });
  }

  static bool probes_a_host(const Field& container) {
    const Field hooks = container["lifecycle"];
    const std::vector handlers{container["livenessProbe"], container["readinessProbe"], container["startupProbe"],
                               hooks["postStart"], hooks["preStop"]};
    return std::ranges::any_of(handlers, [](const Field& handler) {
      return !handler["httpGet"]["host"].empty() || !handler["tcpSocket"]["host"].empty();
    });
  }

  static bool has_restricted_source(const Field& volume) {
    return std::ranges::any_of(volume.members(), [](const Field& source) {
      return source && !is_one_of(source.key(), {"name", "configMap", "csi", "downwardAPI", "emptyDir", "ephemeral",
                                                 "image", "persistentVolumeClaim", "projected", "secret"});
    });
  }

  Field pod_;
  Field spec_;
  std::vector<Field> containers_;
  std::int64_t version_;
  std::vector<std::string> faults_;
};

}  // namespace

std::optional<SecurityLevel> read_security_level(const Object& name_space) {
  const Field labels = name_space.root["metadata"]["labels"];
  const std::string level =
      labels["pod-security.kubernetes.io/enforce"].one_of({"privileged", "baseline", "restricted"});
  if (level.empty() || level == "privileged") return {};
  // OpenShift first gives each pod the security context that its constraints call for.
  if (name_space.root["metadata"]["annotations"]["openshift.io/sa.scc.uid-range"])
    return SecurityLevel{name_space.origin, "baseline"};
  const Field version = labels["pod-security.kubernetes.io/enforce-version"];
  if (version.text("latest") == "latest") return SecurityLevel{name_space.origin, level};
  const std::string text = version.text();
  const std::optional<std::int64_t> minor = text.starts_with("v1.") ? parse_integer(text.substr(3)) : std::nullopt;
  constexpr std::int64_t kLastMinor = 999;
  if (!minor || *minor < 0) version.fail("bad-value", "must be latest, or a release such as v1.34");
  return SecurityLevel{name_space.origin, level, release(1, std::min(*minor, kLastMinor))};
}

std::string security_objection(const Field& pod, const PodTemplate& read, const Reading& reading) {
  const auto& levels = reading.survey.security_levels;
  const auto found = levels.find(reading.object.origin.name_space);
  if (found == levels.end() || reading.kubernetes < release(1, 23)) return {};
  const SecurityLevel& level = found->second;
  Inspection inspection(pod, std::min(level.version.value_or(reading.kubernetes), reading.kubernetes));
  inspection.check_baseline(read);
  if (level.name == "restricted") inspection.check_restricted();
  if (inspection.faults().empty()) return {};
  return fmt::format("the Pod Security level {} of {} forbids {}", level.name, cited(level.origin),
                     join(inspection.faults()));
}

}  // namespace kr::kube
