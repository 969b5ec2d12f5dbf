#include "kube/objects/scalers/node_classes.hpp"

#include <algorithm>
#include <cctype>

#include "kube/objects/nodes/nodes.hpp"
#include "kube/objects/scalers/node_pools.hpp"

namespace kr::kube {
namespace {

// In lower case, as an alias has it: "al2023" or "windows2022". Empty for a custom image.
std::string image_family(const Field& spec) {
  std::string family = spec["amiFamily"].text();
  for (const Field& term : spec["amiSelectorTerms"].items()) {
    if (const std::string alias = term["alias"].text(); !alias.empty()) family = alias.substr(0, alias.find('@'));
  }
  for (char& letter : family) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return family == "custom" ? "" : family;
}

// As the AWS provider's ephemeralStorage picks it. Nothing where it depends on the machine or the image.
std::optional<std::int64_t> disk_size(const Field& spec, const std::string& family) {
  if (spec["instanceStorePolicy"]) return {};
  const bool is_windows = family.starts_with("windows");
  const char* linux_device = family == "bottlerocket" ? "/dev/xvdb" : "/dev/xvda";
  const std::string device = is_windows ? "/dev/sda1" : linux_device;
  const std::vector<Field> mappings = spec["blockDeviceMappings"].items();
  auto chosen = std::ranges::find_if(mappings, [](const Field& each) { return each["rootVolume"].boolean(); });
  if (chosen == mappings.end() && family.empty()) return {};
  if (chosen == mappings.end())
    chosen = std::ranges::find_if(mappings, [&](const Field& each) { return each["deviceName"].text() == device; });
  if (chosen == mappings.end()) return std::int64_t{is_windows ? 50 : 20} << 30;
  const Field size = (*chosen)["ebs"]["volumeSize"];
  if (!size) return {};
  const std::optional<std::int64_t> bytes = parse_quantity(size.text(), 0);
  if (!bytes || *bytes < 0) size.fail("bad-value", "must be a quantity such as 100Gi");
  return std::min(*bytes, kLargestAmount);
}

Term labels_allowed(const Field& root, const std::string& family) {
  using Operator = Requirement::Operator;
  Term allowed;
  if (!family.empty())
    allowed.push_back({"kubernetes.io/os", Operator::In, {family.starts_with("windows") ? "windows" : "linux"}});
  if (root["spec"]["capacityReservationSelectorTerms"].empty())
    allowed.push_back({kCapacityTypeLabel, Operator::In, {"on-demand", "spot"}});
  std::set<std::string> zones;
  for (const Field& subnet : root["status"]["subnets"].items()) zones.insert(subnet["zone"].rendered_text());
  if (!zones.empty() && !zones.contains("")) allowed.push_back({kZoneLabels.front(), Operator::In, zones});
  return allowed;
}

}  // namespace

void add_node_classes(const std::vector<Object>& objects, Cluster& cluster, Notes& notes) {
  std::multimap<std::string, NodePool*> pools_by_class;
  for (const Object& object : objects) {
    if (!is_node_pool(object)) continue;
    const Field reference = object.root["spec"]["template"]["spec"]["nodeClassRef"];
    for (NodePool& pool : cluster.pools) {
      if (is_same_name(pool.origin, object.origin) && reference["kind"].text("EC2NodeClass") == "EC2NodeClass")
        pools_by_class.emplace(reference["name"].text(), &pool);
    }
  }
  for (const Object& object : objects) {
    if (!is_node_class(object)) continue;
    const Reading reading{object, cluster.kubernetes, notes};
    const auto [first, last] = pools_by_class.equal_range(object.origin.name);
    if (first == last) {
      reading.ignore_object("no NodePool that is modelled refers to it");
      continue;
    }
    const Field spec = object.root["spec"];
    reading.ignore_field(spec["kubelet"]);
    reading.ignore_field(spec["userData"]);
    const std::string family = image_family(spec);
    for (auto entry = first; entry != last; ++entry) {
      entry->second->of_its_class = labels_allowed(object.root, family);
      entry->second->disk = disk_size(spec, family);
    }
  }
}

}  // namespace kr::kube
