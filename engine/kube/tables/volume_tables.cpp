#include "kube/tables/volume_tables.hpp"

#include "kube/objects/storage/claims.hpp"
#include "kube/objects/storage/sites.hpp"
#include "kube/tables/node_tables.hpp"
#include "kube/tables/tables.hpp"

namespace kr::kube {
namespace {

using tables::list_of;
using tables::number;
using tables::Record;
using tables::set_of;

Data site_data(const Site& site, const Cluster& cluster) {
  return {Record{{"name", {site.name}},
                 {"nodes", tables::set_where(cluster.nodes, [&](const Node& node) { return is_within(site, node); })},
                 {"is_single", {site.is_single}}}};
}

Data claim_data(const Claim& claim, const Cluster& cluster) {
  return {Record{{"name", {claim.origin.name}},
                 {"namespace", {claim.origin.name_space}},
                 {"origin", {claim.origin}},
                 {"site", tables::number_or_none(claim.site)},
                 {"options", set_of(claim.options)},
                 {"waits_for_pod", {claim.waits_for_pod}},
                 {"access", tables::enumerator(claim.access, {"Shared", "OneNode", "OnePod"})},
                 {"attached_to", node_named(claim.attached_to, cluster)},
                 {"obstacle", {claim.obstacle}},
                 {"is_from_template", {claim.is_from_template}},
                 {"starts_gone", {claim.starts_gone}},
                 {"goes_when_scaled", {claim.goes_when_scaled}},
                 {"goes_when_deleted", {claim.goes_when_deleted}},
                 {"deleted_by", set_of(claim.deleted_by)}}};
}

}  // namespace

Inputs volume_inputs(const Cluster& cluster) {
  size_t most_claims = 1;
  for (const Workload& workload : cluster.workloads) {
    most_claims = std::max(most_claims, workload.claims.size());
    for (const auto& [ordinal, own] : workload.claims_by_ordinal)
      most_claims = std::max(most_claims, workload.claims.size() + own.size());
  }
  const std::vector<Claim> claims = tables::at_least_one(cluster.claims);
  const std::vector<Site> sites = tables::at_least_one(cluster.sites);
  return {{"most_claims", number(most_claims)},
          {"claim_count", number(claims.size())},
          {"site_count", number(sites.size())},
          {"claims", list_of(claims, [&](const Claim& claim) { return claim_data(claim, cluster); })},
          {"sites", list_of(sites, [&](const Site& site) { return site_data(site, cluster); })}};
}

}  // namespace kr::kube
