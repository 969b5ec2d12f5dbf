#include "kube/objects/storage/storage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "base/text.hpp"
#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/pods/limit_ranges.hpp"
#include "kube/objects/pods/pod_template.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/selectors.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube {
namespace {

using Operator = Requirement::Operator;

constexpr const char* kGroup = "storage.k8s.io";
constexpr std::array kRegionLabels{"topology.kubernetes.io/region", "failure-domain.beta.kubernetes.io/region"};

bool has_part(const std::string& driver, Words parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return driver.find(part) != std::string::npos; });
}

bool is_on_its_node(const std::string& driver) {
  return has_part(driver, {"local", "hostpath", "topolvm", "zfs.csi", "directpv"});
}

// The kubelet mounts these over the network, so nothing keeps one to a single node.
bool is_a_file_share(const std::string& driver) {
  return has_part(driver, {"nfs", "efs", "file", "cephfs", "smb", "gluster"});
}

bool is_a_cloud_disk(const std::string& driver) {
  return has_part(
      driver, {"ebs.csi", "aws-ebs", "pd.csi.storage.gke.io", "gce-pd", "disk.csi.azure.com", "azure-disk", "cinder"});
}

bool is_in_every_zone(const Field& parameters) {
  return std::ranges::any_of(parameters.members(),
                             [](const Field& parameter) { return boost::iends_with(parameter.text(), "_ZRS"); });
}

bool is_in_two_zones(const Field& parameters) {
  return parameters["replication-type"].text() == "regional-pd" ||
         parameters["type"].text() == "hyperdisk-balanced-high-availability";
}

NodeSelector read_allowed_topologies(const Field& terms) {
  NodeSelector selector;
  if (!terms.empty()) selector.alternatives.clear();
  for (const Field& term : terms.items()) {
    Term& alternative = selector.alternatives.emplace_back();
    for (const Field& expression : term["matchLabelExpressions"].items()) {
      const std::vector<std::string> values = expression["values"].texts();
      alternative.push_back({expression["key"].required().text(), Operator::In, {values.begin(), values.end()}});
    }
  }
  return selector;
}

StorageClass read_class(const Object& object, const std::set<std::string>& unattached) {
  const std::string driver = object.root["provisioner"].required().text();
  StorageClass result{.driver = driver,
                      .provisions = driver != "kubernetes.io/no-provisioner",
                      .waits_for_pod = object.root["volumeBindingMode"].one_of({"Immediate", "WaitForFirstConsumer"}) ==
                                       "WaitForFirstConsumer",
                      .allowed = read_allowed_topologies(object.root["allowedTopologies"])};
  const std::string which = "storage class " + object.origin.name;
  const Field parameters = object.root["parameters"];
  if (!result.provisions || is_on_its_node(driver)) {
    result.extent = Extent::Node;
  } else if (is_a_file_share(driver) || has_part(driver, {"longhorn", "rbd"}) || is_in_every_zone(parameters)) {
    result.extent = Extent::Anywhere;
  } else if (is_in_two_zones(parameters)) {
    result.extent = Extent::Anywhere;
    if (object.root["allowedTopologies"].empty()) result.guess = which + ", whose two zones are not known,";
  } else if (!is_a_cloud_disk(driver)) {
    result.guess = which + ", whose provisioner is not known,";
  }
  result.attaches = result.extent != Extent::Node && !is_a_file_share(driver) && !unattached.contains(driver);
  return result;
}

std::set<std::string> read_modes(const Field& spec) {
  std::set<std::string> modes;
  for (const Field& mode : spec["accessModes"].items())
    modes.insert(mode.one_of({"ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"}));
  return modes;
}

bool is_block(const Field& spec) { return spec["volumeMode"].one_of({"Filesystem", "Block"}) == "Block"; }

std::set<std::string> places_in(const std::string& label) {
  std::vector<std::string> values;
  boost::iter_split(values, label, boost::first_finder("__"));
  return {values.begin(), values.end()};
}

// A node may have either of the two keys.
void confine(std::vector<Term>& terms, const std::array<const char*, 2>& keys, const Labels& of_volume) {
  const auto* key = std::ranges::find_if(keys, [&](const char* each) { return of_volume.contains(each); });
  if (key == keys.end()) return;
  const std::set<std::string> values = places_in(of_volume.at(*key));
  for (const Term& term : std::exchange(terms, {})) {
    for (const char* each : keys) terms.emplace_back(term).push_back({each, Operator::In, values});
  }
}

// VolumeBinding goes by a volume's nodeAffinity, and VolumeZone by its labels, unless the node has none of their kind.
NodeSelector read_reach(const Object& volume, const Labels& labels) {
  const std::vector<Term> affinity = read_node_terms(volume.root["spec"]["nodeAffinity"]["required"]);
  std::vector<Term> terms = affinity;
  confine(terms, kRegionLabels, labels);
  confine(terms, kZoneLabels, labels);
  if (terms.size() == affinity.size()) return {.alternatives = terms};
  for (const Term& term : affinity) {
    terms.push_back(term);
    for (const char* key : {kZoneLabels[0], kZoneLabels[1], kRegionLabels[0], kRegionLabels[1]})
      terms.back().push_back({key, Operator::DoesNotExist});
  }
  return {.alternatives = terms};
}

// Whether a zone or region label says more than its nodeAffinity, which may have a driver's own key for the same.
bool is_narrowed_by(const Labels& labels, const Object& volume) {
  const std::vector<Term> affinity = read_node_terms(volume.root["spec"]["nodeAffinity"]["required"]);
  const auto narrows = [&](const char* key) {
    if (!labels.contains(key)) return false;
    const std::set<std::string> places = places_in(labels.at(key));
    const auto repeats = [&](const Requirement& each) {
      return each.relation == Operator::In && std::ranges::includes(places, each.values);
    };
    return std::ranges::any_of(affinity, [&](const Term& term) { return std::ranges::none_of(term, repeats); });
  };
  return std::ranges::any_of(kZoneLabels, narrows) || std::ranges::any_of(kRegionLabels, narrows);
}

Volume read_volume(const Object& object, const std::set<std::string>& unattached) {
  const Field spec = object.root["spec"];
  const std::string driver = spec["csi"]["driver"].text();
  const Labels labels = read_labels(object.root["metadata"]["labels"]);
  const bool is_only_mounted =
      std::ranges::any_of(Words{"local", "hostPath", "nfs", "cephfs", "azureFile", "glusterfs"},
                          [&](std::string_view source) { return bool(spec[source]); });
  const Field holder = spec["claimRef"];
  return {.name = object.origin.name,
          .class_name = spec["storageClassName"].text(),
          .driver = driver,
          .modes = read_modes(spec),
          .size = amount_of(read_resources(spec["capacity"]), "storage"),
          .is_block = is_block(spec),
          .attaches =
              !is_only_mounted && !is_a_file_share(driver) && !is_on_its_node(driver) && !unattached.contains(driver),
          .labels = labels,
          .nodes = read_reach(object, labels),
          .reserved_for = holder ? holder["namespace"].text() + "/" + holder["name"].text() : "",
          .is_confined_by_labels_alone = is_narrowed_by(labels, object)};
}

// It serves no claim again, not even one of the name that it still holds.
bool is_spent(const Object& volume) {
  const Field& root = volume.root;
  return is_one_of(root["status"]["phase"].text(), {"Released", "Failed"}) ||
         (root["metadata"]["deletionTimestamp"] && !root["spec"]["claimRef"]);
}

bool is_default(const Object& object) {
  if (!object.is(kGroup, "StorageClass")) return false;
  const Field annotations = object.root["metadata"]["annotations"];
  return annotations["storageclass.kubernetes.io/is-default-class"].text() == "true" ||
         annotations["storageclass.beta.kubernetes.io/is-default-class"].text() == "true";
}

// Of several, the newest is taken. One that is yet to be stored is newer than any that has been.
std::string default_class_among(const std::vector<Object>& objects) {
  std::string name;
  std::string newest;
  for (const Object& object : objects) {
    if (!is_default(object)) continue;
    const std::string time = object.root["metadata"]["creationTimestamp"].text("now");
    if (time > newest || (time == newest && object.origin.name < name)) name = object.origin.name;
    newest = std::max(newest, time);
  }
  return name;
}

void add_claim(const Reading& reading, Storage& storage) {
  const Object& object = reading.object;
  ClaimRequest claim = read_claim_request(object.root, object.origin.name, reading);
  const Field metadata = object.root["metadata"];
  claim.selected_node = metadata["annotations"]["volume.kubernetes.io/selected-node"].text();
  claim.is_lost = object.root["status"]["phase"].text() == "Lost";
  if (object.is_stamped()) claim.doubt.clear();
  if (metadata["deletionTimestamp"]) claim.doubt = "it is being deleted";
  storage.claims.emplace(qualified_name(object.origin), std::move(claim));
}

// The controller puts its own claim in the place of a volume with a template's name, as a live Pod shows.
bool gives_way_to_a_template(const Field& volume, const Reading& reading) {
  const Object& owner = reading.principal == nullptr ? reading.object : *reading.principal;
  return owner.is("apps", "StatefulSet") &&
         std::ranges::any_of(owner.root["spec"]["volumeClaimTemplates"].items(), [&](const Field& claim) {
           return claim["metadata"]["name"].text() == volume["name"].text();
         });
}

// The kubelet mounts only a file system, and passes only a block volume as a device.
void check_use(const std::string& volume, const Field& claim, const Field& pod_spec, PodTemplate& pod) {
  if (!claim || !pod.start_obstacle.empty()) return;
  const bool is_a_device = is_block(claim["spec"]);
  const char* wrong_list = is_a_device ? "volumeMounts" : "volumeDevices";
  const auto is_it = [&](const Field& use) { return use["name"].text() == volume; };
  for (const Field& container : all_containers(pod_spec)) {
    if (std::ranges::none_of(container[wrong_list].items(), is_it)) continue;
    pod.start_obstacle = printable(fmt::format("its volume {} has volumeMode {}, but is in {}", volume,
                                               is_a_device ? "Block" : "Filesystem", wrong_list));
  }
}

void add_limits(const Object& csi_node, Storage& storage) {
  for (const Field& driver : csi_node.root["spec"]["drivers"].items()) {
    if (const auto count = driver["allocatable"]["count"].integer())
      storage.attach_limits[driver["name"].text()].emplace(csi_node.origin.name, *count);
  }
}

}  // namespace

bool is_storage(const Object& object) {
  return object.is("", "PersistentVolume") || object.is("", "PersistentVolumeClaim") ||
         object.is(kGroup, "StorageClass") || object.is(kGroup, "CSIDriver") || object.is(kGroup, "CSINode") ||
         object.is(kGroup, "CSIStorageCapacity");
}

Storage read_storage(const std::vector<Object>& objects, std::int64_t kubernetes, const Survey& survey, Notes& notes) {
  std::set<std::string> unattached;
  std::set<std::string> measured;
  for (const Object& object : objects) {
    const Field attaches = object.is(kGroup, "CSIDriver") ? object.root["spec"]["attachRequired"] : Field();
    if (attaches && !attaches.boolean()) unattached.insert(object.origin.name);
    if (object.is(kGroup, "CSIStorageCapacity")) measured.insert(object.root["storageClassName"].text());
  }
  Storage storage{.default_class = default_class_among(objects)};
  for (const Object& object : objects) {
    const std::string& name = object.origin.name;
    if (object.is(kGroup, "StorageClass")) {
      storage.classes.emplace(name, read_class(object, unattached)).first->second.may_be_full = measured.contains(name);
    } else if (object.is("", "PersistentVolume") && !is_spent(object)) {
      storage.volumes.emplace(name, read_volume(object, unattached));
    } else if (object.is("", "PersistentVolumeClaim")) {
      add_claim({object, kubernetes, notes, {}, survey}, storage);
    } else if (object.is(kGroup, "CSINode")) {
      add_limits(object, storage);
    }
  }
  return storage;
}

ClaimRequest read_claim_request(const Field& claim, const std::string& name, const Reading& reading) {
  const Field spec = claim["spec"];
  if (!reading.object.is_stamped()) {
    spec.allow_only({"accessModes", "dataSource", "dataSourceRef", "resources", "selector", "storageClassName",
                     "volumeAttributesClassName", "volumeMode", "volumeName"});
  }
  const Origin& holder = reading.object.origin;
  ClaimRequest request{.origin = {"PersistentVolumeClaim", name, holder.name_space, holder.file, claim.span().line},
                       .modes = read_modes(spec),
                       .size = amount_of(read_resources(spec["resources"]["requests"]), "storage"),
                       .is_block = is_block(spec),
                       .selector = read_label_selector(spec["selector"]).value_or(Term{}),
                       .volume_name = spec["volumeName"].rendered_text()};
  const Field annotation = claim["metadata"]["annotations"]["volume.beta.kubernetes.io/storage-class"];
  if (const Field named = annotation ? annotation : spec["storageClassName"])
    request.class_name = named.rendered_text();
  if (const auto limits = reading.survey.limit_ranges.find(holder.name_space);
      limits != reading.survey.limit_ranges.end())
    request.doubt = objection_to_claim(request.size, limits->second);
  return request;
}

bool refuses_its_modes(const StorageClass& maker, const ClaimRequest& request) {
  const bool makes_disks =
      (maker.extent != Extent::Node && is_a_cloud_disk(maker.driver)) || has_part(maker.driver, {"rbd", "topolvm"});
  return request.modes.contains("ReadWriteMany") && !request.is_block && makes_disks &&
         !may_refuse_its_modes(maker, request);
}

bool may_refuse_its_modes(const StorageClass& maker, const ClaimRequest& request) {
  return request.modes.contains("ReadWriteMany") && has_part(maker.driver, {"cinder", "local-path"});
}

void read_pod_claims(const Field& pod_spec, const Reading& reading, PodTemplate& pod) {
  for (const Field& volume : pod_spec["volumes"].items()) {
    if (const Field claim = volume["persistentVolumeClaim"]; claim && !gives_way_to_a_template(volume, reading)) {
      pod.claim_names.push_back(claim["claimName"].required().rendered_text());
      const auto given = reading.survey.referents.find(
          {"PersistentVolumeClaim", reading.object.origin.name_space, pod.claim_names.back()});
      if (given != reading.survey.referents.end()) check_use(volume["name"].text(), given->second, pod_spec, pod);
    }
    if (const Field claim = volume["ephemeral"]["volumeClaimTemplate"]) {
      const std::string name = with_suffix(reading.object.origin.name, volume["name"].text());
      pod.ephemeral_claims.push_back(read_claim_request(claim, name, reading));
      check_use(volume["name"].text(), claim, pod_spec, pod);
    }
  }
}

void read_claim_templates(const Reading& reading, PodTemplate& pod) {
  const Field spec = reading.object.root["spec"];
  for (const Field& claim : spec["volumeClaimTemplates"].items()) {
    pod.claim_templates.push_back(read_claim_request(claim, claim["metadata"]["name"].text(), reading));
    pod.has_claim = true;
    check_use(claim["metadata"]["name"].text(), claim, spec["template"]["spec"], pod);
  }
  const Field policy = spec["persistentVolumeClaimRetentionPolicy"];
  if (reading.kubernetes < release(1, 27)) return;
  pod.drops_claims_when_scaled = policy["whenScaled"].one_of({"Retain", "Delete"}) == "Delete";
  pod.drops_claims_when_deleted = policy["whenDeleted"].one_of({"Retain", "Delete"}) == "Delete";
}

std::string name_of_claim(const ClaimRequest& from, const App& app, std::int64_t ordinal) {
  return fmt::format("{}/{}-{}-{}", app.origin.name_space, from.origin.name, app.origin.name,
                     app.first_ordinal + ordinal);
}

std::vector<Origin> named_claims(const Cluster& cluster) {
  std::map<std::string, Origin> claims;
  for (const auto& [name, claim] : cluster.storage.claims) claims.emplace(name, claim.origin);
  for (const Workload& workload : cluster.workloads) {
    for (const ClaimRequest& from : workload.pod.claim_templates) {
      const App& app = *app_of(cluster, workload);
      for (std::int64_t ordinal = 0; ordinal < std::min<std::int64_t>(most_replicas(app), kMostPods); ++ordinal) {
        const std::string name = name_of_claim(from, app, ordinal);
        claims.emplace(name, from.origin).first->second.name = name.substr(name.find('/') + 1);
      }
    }
  }
  std::vector<Origin> origins;
  origins.reserve(claims.size());
  for (auto& [name, origin] : claims) origins.push_back(std::move(origin));
  return origins;
}

}  // namespace kr::kube
