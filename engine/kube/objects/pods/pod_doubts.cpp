#include "kube/objects/pods/pod_doubts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "kube/objects/pods/images.hpp"
#include "kube/objects/pods/pod_template.hpp"

namespace kr::kube {
namespace {

// The remark is the field's path, and then `consequence`. Does nothing for a field that is missing or empty.
void doubt_pod_field(const Field& field, std::string_view consequence, const Reading& reading,
                     const std::string& cause = {}, Sway sway = Sway::Hinders) {
  if (!field.empty())
    reading.doubt(field.key_span(), fmt::format("{} is not modelled, and {}", field.path(), consequence), cause, sway);
}

void report_scheduling(const Field& spec, const Reading& reading) {
  doubt_pod_field(spec["readinessGates"], "can keep a pod from being Ready", reading);
  doubt_pod_field(spec["resourceClaims"], "can keep a pod off any node", reading, "ResourceClaim");
  if (reading.honours(spec["schedulingGates"], release(1, 27)))
    doubt_pod_field(spec["schedulingGates"], "keeps a pod from being scheduled until something lifts it", reading);
  // A Pod that has its node is past the scheduler, and has been given what its class adds.
  const bool is_pinned = !spec["nodeName"].empty();
  if (!is_pinned || !reading.object.is("", "Pod"))
    doubt_pod_field(spec["runtimeClassName"], "can add overhead, selectors and tolerations", reading,
                    "RuntimeClass/" + spec["runtimeClassName"].rendered_text(), Sway::Places);
  const Field scheduler = spec["schedulerName"];
  if (!is_pinned && !scheduler.empty() && scheduler.text() != "default-scheduler") {
    reading.doubt(
        scheduler.key_span(),
        fmt::format("its scheduler, {}, is not modelled, and the default one stands in", scheduler.rendered_text()), {},
        Sway::Places);
  }
}

// The scheduler's volume filters look at disks that a pod names without a claim.
void report_volumes(const Field& spec, const Reading& reading) {
  constexpr const char* kConsequence = "can hold a pod back or tie it to some nodes";
  for (const Field& volume : spec["volumes"].items()) {
    for (const char* disk : {"awsElasticBlockStore", "azureDisk", "cinder", "gcePersistentDisk", "iscsi",
                             "portworxVolume", "rbd", "vsphereVolume"})
      doubt_pod_field(volume[disk], kConsequence, reading, "PersistentVolume");
  }
}

// A kubelet goes by its machine for these, and no manifest says what that has.
bool relies_on_its_machine(const Field& pod) {
  const auto asks = [](const Field& context) {
    return context["seccompProfile"]["type"].text() == "Localhost" ||
           context["appArmorProfile"]["type"].text("Unconfined") != "Unconfined";
  };
  const auto names_a_profile = [](const Field& annotation) {
    return annotation.key().starts_with("container.apparmor.security.beta.kubernetes.io/") &&
           annotation.text() != "unconfined";
  };
  const Field spec = pod["spec"];
  return asks(spec["securityContext"]) || spec["securityContext"]["supplementalGroupsPolicy"].text() == "Strict" ||
         (spec["hostUsers"] && !spec["hostUsers"].boolean()) ||
         std::ranges::any_of(all_containers(spec), [&](const Field& each) { return asks(each["securityContext"]); }) ||
         std::ranges::any_of(pod["metadata"]["annotations"].members(), names_a_profile);
}

void report_containers(const Field& spec, const Reading& reading) {
  static const std::vector<std::string> known{"args",
                                              "command",
                                              "env",
                                              "envFrom",
                                              "image",
                                              "imagePullPolicy",
                                              "lifecycle",
                                              "livenessProbe",
                                              "name",
                                              "ports",
                                              "readinessProbe",
                                              "resizePolicy",
                                              "resources",
                                              "restartPolicy",
                                              "restartPolicyRules",
                                              "securityContext",
                                              "startupProbe",
                                              "stdin",
                                              "stdinOnce",
                                              "terminationMessagePath",
                                              "terminationMessagePolicy",
                                              "tty",
                                              "volumeDevices",
                                              "volumeMounts",
                                              "workingDir"};
  constexpr const char* kConsequence = "decides whether the container is restarted";
  for (const Field& container : all_containers(spec)) {
    doubt_all_but(reading, container, known);
    doubt_all_but(reading, container["resources"], {"requests", "limits", "claims"});
    doubt_pod_field(container["restartPolicyRules"], kConsequence, reading);
  }
  const auto doubt_unless = [&](const Field& policy, const std::string& modelled) {
    if (policy.text() != modelled) doubt_pod_field(policy, kConsequence, reading);
  };
  for (const Field& container : spec["initContainers"].items()) doubt_unless(container["restartPolicy"], "Always");
  const std::string of_the_pod = spec["restartPolicy"].text("Always");
  for (const Field& container : spec["containers"].items()) doubt_unless(container["restartPolicy"], of_the_pod);
}

// The API server takes these, and a kubelet then never starts the container.
void report_hopeless_containers(const Field& spec, const Reading& reading) {
  for (const Field& container : all_containers(spec)) {
    const Field image = container["image"];
    if (!image.empty() && !is_an_image_name(image.text()))
      reading.doubt(image.key_span(), image.path() + " is no valid name of an image, so no kubelet could start it",
                    "Image");
    const auto in_force = [&](const char* key) {
      return container["securityContext"][key] ? container["securityContext"][key] : spec["securityContext"][key];
    };
    if (in_force("runAsNonRoot").boolean() && in_force("runAsUser").integer() == 0)
      reading.doubt(in_force("runAsUser").key_span(),
                    "runAsUser is 0 beside runAsNonRoot, so no kubelet would start the container");
  }
}

bool is_a_proxy_or_agent(const Field& container) {
  static const std::set<std::string> programs{
      "alloydb-auth-proxy", "cloud-sql-proxy", "cloudsql-proxy", "consul-dataplane", "daprd",   "envoy",
      "fluent-bit",         "gce-proxy",       "istio-proxy",    "linkerd-proxy",    "proxyv2", "vault-agent"};
  const std::string repository = parse_image(container["image"].text()).repository;
  return programs.contains(container["name"].text()) || programs.contains(repository.substr(repository.rfind('/') + 1));
}

// The pod's own label or annotation beats its namespace's label.
bool asks_for_a_sidecar(const Field& metadata, const Labels& of_namespace) {
  const auto says = [&](const char* key) { return metadata["labels"][key].text(metadata["annotations"][key].text()); };
  const std::string istio = says("sidecar.istio.io/inject");
  const auto injection = of_namespace.find("istio-injection");
  const bool is_in_a_mesh =
      injection != of_namespace.end() ? injection->second == "enabled" : of_namespace.contains("istio.io/rev");
  const bool has_vault_agent = says("vault.hashicorp.com/agent-inject") == "true" &&
                               says("vault.hashicorp.com/agent-pre-populate-only") != "true";
  return ((istio.empty() ? is_in_a_mesh : istio == "true") && says("sidecar.istio.io/nativeSidecar") != "true") ||
         says("linkerd.io/inject") == "enabled" || says("dapr.io/enabled") == "true" || has_vault_agent;
}

// One container stands for all, so a pod that is meant to end does. With one of these beside it, it need not.
void report_endless_companions(const Field& pod, const Reading& reading) {
  if (pod["spec"]["restartPolicy"].text("Always") == "Always") return;
  const std::vector<Field> containers = pod["spec"]["containers"].items();
  const auto companion = std::ranges::find_if(containers, is_a_proxy_or_agent);
  const auto name_space = reading.survey.namespaces.find(reading.object.origin.name_space);
  if (companion != containers.end() && containers.size() > 1) {
    reading.doubt(
        companion->span(),
        fmt::format("the container {} may never exit, and so keep the pod from finishing; if it does not, say so "
                    "with kuberace/never-exits, or move it to initContainers, with restartPolicy Always",
                    (*companion)["name"].rendered_text()),
        "Sidecar");
  } else if (asks_for_a_sidecar(pod["metadata"],
                                name_space == reading.survey.namespaces.end() ? Labels() : name_space->second)) {
    reading.doubt(pod.span(), "it gets a sidecar injected that may keep the pod from finishing, which is not modelled",
                  "Sidecar");
  }
}

}  // namespace

void doubt_all_but(const Reading& reading, const Field& mapping, const std::vector<std::string>& known) {
  for (const Field& field : mapping.members()) {
    if (field.empty() || std::ranges::find(known, field.key()) != known.end()) continue;
    const std::string hint = suggest(field.key(), known);
    reading.doubt(field.key_span(),
                  fmt::format("{} is not modelled{}{}", field.path(), hint.empty() ? "" : "; ", hint));
  }
}

void assume_once(const std::string& sentence, Notes& notes) {
  if (std::ranges::count(notes.assumptions, sentence) == 0) notes.assumptions.push_back(sentence);
}

// Preferences need no report: unless it scores, the model's scheduler may pick any node that passes the filters.
void report_unmodelled_parts(const Field& pod, const PodTemplate& read, const Reading& reading) {
  static const std::vector<std::string> known{
      // Read, or reported here.
      "activeDeadlineSeconds", "affinity", "containers", "hostIPC", "hostNetwork", "hostUsers", "initContainers",
      "nodeName", "nodeSelector", "os", "overhead", "preemptionPolicy", "priority", "priorityClassName",
      "readinessGates", "resourceClaims", "resources", "restartPolicy", "runtimeClassName", "schedulerName",
      "schedulingGates", "securityContext", "terminationGracePeriodSeconds", "tolerations", "topologySpreadConstraints",
      "volumes",
      // Of no consequence to placement or removal.
      "automountServiceAccountToken", "dnsConfig", "dnsPolicy", "enableServiceLinks", "ephemeralContainers",
      "hostAliases", "hostPID", "hostname", "hostnameOverride", "imagePullSecrets", "serviceAccount",
      "serviceAccountName", "setHostnameAsFQDN", "shareProcessNamespace", "subdomain"};
  const Field spec = pod["spec"];
  doubt_all_but(reading, pod, {"apiVersion", "kind", "metadata", "spec", "status"});
  doubt_all_but(reading, spec, known);
  doubt_all_but(reading, spec["affinity"], {"nodeAffinity", "podAffinity", "podAntiAffinity"});
  doubt_all_but(reading, spec["affinity"]["nodeAffinity"], {kRequiredTerms, kPreferredTerms});
  report_scheduling(spec, reading);
  report_volumes(spec, reading);
  report_containers(spec, reading);
  report_hopeless_containers(spec, reading);
  if (!read.conduct.says_what_never_exits) report_endless_companions(pod, reading);
  report_finalizers(pod, reading);
  if (relies_on_its_machine(pod))
    assume_once("Each node has the security features and profiles that its pods ask for.", reading.notes);
}

}  // namespace kr::kube
