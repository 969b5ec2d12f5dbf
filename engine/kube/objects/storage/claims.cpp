#include "kube/objects/storage/claims.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "kube/objects/pods/pod_doubts.hpp"
#include "kube/objects/relations.hpp"
#include "kube/objects/selectors.hpp"
#include "kube/objects/slots.hpp"
#include "kube/objects/storage/storage.hpp"
#include "kube/objects/workloads/workloads.hpp"

namespace kr::kube {
namespace {

bool can_hold(const Volume& volume, const ClaimRequest& request) {
  return volume.size >= request.size && volume.is_block == request.is_block;
}

bool has_its_modes(const Volume& volume, const ClaimRequest& request) {
  return std::ranges::includes(volume.modes, request.modes);
}

bool suits(const Volume& volume, const ClaimRequest& request, const std::string& class_name) {
  return volume.reserved_for.empty() && volume.class_name == class_name && can_hold(volume, request) &&
         has_its_modes(volume, request);
}

Access access_by(const std::set<std::string>& modes, bool attaches) {
  if (modes.contains("ReadWriteOncePod")) return Access::OnePod;
  return attaches && modes == std::set<std::string>{"ReadWriteOnce"} ? Access::OneNode : Access::Shared;
}

// "zone eu-west-1a" says more than the name of a volume.
std::string describe(const Volume& volume) {
  const std::vector<Term>& terms = volume.nodes.alternatives;
  if (terms.empty() || terms.front().empty() || terms.front().back().values.empty()) return "volume " + volume.name;
  const std::set<std::string>& values = terms.front().back().values;
  return fmt::format("volume {} in {}", volume.name, abridged({values.begin(), values.end()}));
}

class Gatherer {
 public:
  Gatherer(bool is_self_contained, Cluster& cluster, Notes& notes)
      : is_self_contained_(is_self_contained), cluster_(cluster), storage_(cluster.storage), notes_(notes) {
    std::set<std::string> named;
    for (const auto& [name, claim] : storage_.claims) named.insert(claim.volume_name);
    for (const auto& [name, volume] : storage_.volumes) {
      classes_with_volumes_.insert(volume.class_name);
      if (!volume.reserved_for.empty()) reserved_.emplace(volume.reserved_for, &volume);
      if (volume.reserved_for.empty() && !named.contains(name)) free_.push_back(&volume);
    }
    // The scheduler takes the smallest that suits. The binder first looks among those with the fewest access modes.
    std::ranges::stable_sort(free_, {}, [&](const Volume* volume) {
      return std::pair(storage_.waits_for_pod(volume->class_name) ? 0 : volume->modes.size(), volume->size);
    });
    for (const Volume* volume : free_) cluster_.sites.push_back({describe(*volume), volume->nodes, true});
  }

  void add_claims_of(size_t index) {
    Workload& workload = cluster_.workloads[index];
    for (const std::string& name : workload.pod.claim_names) {
      const Origin& owner = workload.origin;
      const ClaimRequest unknown{{"PersistentVolumeClaim", name, owner.name_space, owner.file, owner.line}};
      workload.claims.push_back(claim_named(qualified_name(unknown.origin), unknown, false));
    }
    for (const ClaimRequest& request : workload.pod.ephemeral_claims) {
      workload.claims.push_back(add(request, {}));
      Claim& claim = cluster_.claims.back();
      claim.is_ephemeral = true;
      claim.access = Access::Shared;
      if (claim.options.empty()) continue;
      doubts_.push_back({workload.claims.back(), "each pod takes one of the given volumes for it", Sway::Places});
    }
    if (!workload.pod.claim_templates.empty()) add_claims_of_ordinals(workload);
    for (const PresentPod& pod : workload.present) note_use(pod, workload);
  }

  void add_unused_claims() {
    for (const auto& [name, request] : storage_.claims) claim_named(name, request, false);
  }

  [[nodiscard]] const std::vector<ClaimDoubt>& doubts() const { return doubts_; }

 private:
  void add_claims_of_ordinals(Workload& workload) {
    const App& app = *app_of(cluster_, workload);
    std::set<std::int64_t> ordinals;
    for (std::int64_t ordinal = 0; ordinal < most_replicas(app); ++ordinal) ordinals.insert(ordinal);
    for (const PresentPod& pod : workload.present) ordinals.insert(pod.ordinal);
    const bool may_shrink = app.hpa || cluster_.has_own_model || !app.changes.empty();
    for (const std::int64_t ordinal : ordinals) {
      for (ClaimRequest from : workload.pod.claim_templates) {
        const std::string name = name_of_claim(from, app, ordinal);
        from.origin.name = name.substr(name.find('/') + 1);
        const size_t index = claim_named(name, from, true);
        workload.claims_by_ordinal[ordinal].push_back(index);
        Claim& claim = cluster_.claims[index];
        claim.is_from_template = true;
        claim.ordinal = ordinal;
        claim.starts_gone = app.is_template && !storage_.claims.contains(name);
        claim.goes_when_scaled = may_shrink && workload.pod.drops_claims_when_scaled;
        claim.goes_when_deleted = may_shrink && workload.pod.drops_claims_when_deleted;
        if (claim.site && !claim.maker && claim.options.empty() && claim.may_be_made_again())
          offer_volumes(from, index, claim);
      }
    }
  }

  // Two pods that run on different nodes show that the volume allows it.
  void note_use(const PresentPod& pod, const Workload& workload) {
    for (const size_t index : pod.node_name.empty() ? std::vector<size_t>() : claims_of(workload, pod.ordinal)) {
      Claim& claim = cluster_.claims[index];
      if (claim.used_on.empty() || pod.running) claim.used_on = pod.node_name;
      if (!pod.running || claim.access != Access::OneNode) continue;
      const bool is_elsewhere_too = !claim.attached_to.empty() && claim.attached_to != pod.node_name;
      claim.attached_to = is_elsewhere_too ? "" : pod.node_name;
      if (is_elsewhere_too) claim.access = Access::Shared;
    }
  }

  size_t claim_named(const std::string& name, const ClaimRequest& fallback, bool is_made_if_missing) {
    if (const auto known = numbers_.find(name); known != numbers_.end()) return known->second;
    const auto given = storage_.claims.find(name);
    size_t index = cluster_.claims.size();
    if (given != storage_.claims.end() || is_made_if_missing) {
      index = add(given != storage_.claims.end() ? given->second : fallback, name);
    } else if (is_self_contained_) {
      cluster_.claims.push_back({.origin = fallback.origin, .obstacle = "does not exist"});
    } else {
      cluster_.claims.push_back({.origin = fallback.origin, .maker = StorageClass{.extent = Extent::Anywhere}});
      assume_once(
          printable(fmt::format("The claim {} is not in the input. It exists, and any pods on any nodes can share it.",
                                fallback.origin.name)),
          notes_);
    }
    cluster_.claims[index].is_beside_a_model = cluster_.has_own_model;
    const auto [first, last] = storage_.deletions.equal_range(name);
    std::for_each(first, last,
                  [&](const auto& deletion) { cluster_.claims[index].deleted_by.insert(deletion.second); });
    return numbers_[name] = index;
  }

  size_t add(const ClaimRequest& request, const std::string& name) {
    const size_t index = cluster_.claims.size();
    Claim claim{.origin = request.origin, .is_bound = !request.volume_name.empty(), .used_on = request.selected_node};
    const Volume* volume = volume_of(request, name);
    if (request.is_lost) {
      claim.obstacle = "has lost its volume";
    } else if (volume != nullptr && !can_bind(*volume, request, name)) {
      claim.obstacle = printable(fmt::format("is never bound, since its volume {} does not suit it", volume->name));
    } else if (volume != nullptr) {
      claim.site = cluster_.sites.size();
      cluster_.sites.push_back({describe(*volume), volume->nodes});
      claim.access =
          access_by(request.modes.contains("ReadWriteOncePod") ? request.modes : volume->modes, volume->attaches);
      claim.attached_by = volume->attaches ? volume->driver : "";
    } else {
      offer_volumes(request, index, claim);
    }
    if (!request.doubt.empty()) doubts_.push_back({index, request.doubt});
    const auto is_picked_blindly = [&](size_t site) { return free_[site]->is_confined_by_labels_alone; };
    if (claim.waits_for_pod && std::ranges::any_of(claim.options, is_picked_blindly))
      doubts_.push_back(
          {index, "the scheduler heeds a volume's zone or region label only once it is bound", Sway::Places});
    if (claim.maker && claim.maker->may_be_full && claim.waits_for_pod)
      doubts_.push_back({index, "a CSIStorageCapacity says where there is room for its volume"});
    cluster_.claims.push_back(std::move(claim));
    return index;
  }

  [[nodiscard]] const Volume* volume_of(const ClaimRequest& request, const std::string& name) const {
    if (const auto named = storage_.volumes.find(request.volume_name); named != storage_.volumes.end())
      return &named->second;
    const auto reserved = reserved_.find(name);
    if (reserved == reserved_.end() || !request.volume_name.empty() || !can_hold(*reserved->second, request))
      return nullptr;
    // The scheduler picks even one that lacks its access modes, and then waits for a binder that passes it over.
    const std::string class_name = storage_.class_of(request);
    if (storage_.waits_for_pod(class_name)) return reserved->second;
    const auto is_found_first = [&](const Volume* other) {
      return other->modes.size() < reserved->second->modes.size() && suits(*other, request, class_name) &&
             meets_all(request.selector, other->labels);
    };
    return has_its_modes(*reserved->second, request) && std::ranges::none_of(free_, is_found_first) ? reserved->second
                                                                                                    : nullptr;
  }

  // Nothing is checked of a claim and a volume that name each other. Of two claims that name one, the first gets it.
  bool can_bind(const Volume& volume, const ClaimRequest& request, const std::string& name) {
    if (volume.reserved_for == name) return !request.volume_name.empty() || has_its_modes(volume, request);
    return suits(volume, request, storage_.class_of(request)) && named_.insert(volume.name).second;
  }

  // Returns whether one of them can be on only one node at a time.
  bool offer_free_volumes(const ClaimRequest& request, const std::string& name, Claim& claim) const {
    bool attaches = false;
    for (size_t site = 0; site < free_.size() && request.volume_name.empty(); ++site) {
      const Volume& volume = *free_[site];
      if (!suits(volume, request, name) || !meets_all(request.selector, volume.labels)) continue;
      claim.options.insert(site);
      attaches = attaches || access_by(volume.modes, volume.attaches) != Access::Shared;
    }
    return attaches;
  }

  static const char* why_never_bound(bool is_refused, bool is_picky) {
    if (is_refused) return "is never bound, since its class makes no ReadWriteMany file system";
    return is_picky ? "is never bound, since no volume suits it and none is made for a selector"
                    : "is never bound, since no volume suits it and nothing makes one";
  }

  void offer_volumes(const ClaimRequest& request, size_t index, Claim& claim) {
    const std::string name = storage_.class_of(request);
    const auto given = storage_.classes.find(name);
    const bool is_given = given != storage_.classes.end();
    bool attaches = offer_free_volumes(request, name, claim);
    const bool is_bound = !request.volume_name.empty();
    claim.waits_for_pod = !is_bound && (is_given ? given->second.waits_for_pod : claim.options.empty());
    // Provisioners refuse a claim with a selector.
    const bool is_picky = is_given && given->second.provisions && !is_bound && !request.selector.empty();
    const bool is_refused = is_given && !is_bound && refuses_its_modes(given->second, request);
    const bool is_made_by_hand =
        is_given ? !given->second.provisions || is_picky
                 : request.class_name == "" || (is_self_contained_ && classes_with_volumes_.contains(name));
    const bool is_all_given =
        !is_bound && is_made_by_hand && (is_self_contained_ || classes_with_volumes_.contains(name));
    if (!is_all_given && !is_refused && (is_given || claim.options.empty())) {
      claim.maker = is_given ? given->second : assumed_class(name);
      if (is_made_by_hand) claim.maker->guess = "where no class provisions and the input has none, someone";
      if (!claim.maker->guess.empty() && access_by(request.modes, true) == Access::Shared)
        claim.maker->extent = Extent::Anywhere;
      if (is_picky) doubts_.push_back({index, "its selector asks for a volume that is not given"});
      attaches = attaches || claim.maker->attaches;
      claim.attached_by = claim.maker->attaches ? claim.maker->driver : "";
    }
    if (!claim.maker && claim.options.empty()) claim.obstacle = why_never_bound(is_refused, is_picky);
    if (claim.maker && !is_bound && may_refuse_its_modes(*claim.maker, request))
      doubts_.push_back({index, "its class makes a ReadWriteMany volume only if it is set up to"});
    claim.access = access_by(request.modes, attaches);
  }

  // These names are those of the classes that k3s, kind and their like come with.
  static StorageClass assumed_class(const std::string& name) {
    const std::string which = name.empty() ? "the default storage class" : "storage class " + name;
    StorageClass assumed{.guess = which + ", which is not in the input,"};
    if (name == "local-path" || name == "openebs-hostpath") assumed.extent = Extent::Node;
    assumed.attaches = assumed.extent != Extent::Node;
    return assumed;
  }

  bool is_self_contained_;
  Cluster& cluster_;
  const Storage& storage_;
  Notes& notes_;
  std::map<std::string, const Volume*> reserved_;
  std::vector<const Volume*> free_;  // Each is the site with its index.
  std::set<std::string> classes_with_volumes_;
  std::set<std::string> named_;  // The volumes that a claim has got by naming them.
  std::map<std::string, size_t> numbers_;
  std::vector<ClaimDoubt> doubts_;
};

// Who shares one claim.
struct Users {
  std::map<Identity, std::int64_t> pods;  // By owner: how many can want it at once.
  bool is_kept_for_good = false;          // One of them is meant to last.
  bool may_have_a_successor = false;      // One is replaced while it is still terminating.
};

// Otherwise each pod has the volume in its turn.
void forget_harmless_access_modes(Cluster& cluster) {
  std::vector<Users> users(cluster.claims.size());
  for (size_t index = 0; index < cluster.workloads.size(); ++index) {
    const Workload& workload = cluster.workloads[index];
    for (const size_t claim : all_claims_of(workload)) {
      const bool is_common = std::ranges::count(workload.claims, claim) > 0;
      const App* app = app_of(cluster, workload);
      const bool has_names = app != nullptr && app->kind == AppKind::StatefulSet;
      const std::int64_t pods = !is_common                         ? 1
                                : is_daemon_set(cluster, workload) ? 2
                                : has_names                        ? most_replicas(*app)
                                                                   : lasting_pods(cluster, index);
      Users& its = users[claim];
      its.pods[identity_of(workload.origin)] = std::max(its.pods[identity_of(workload.origin)], pods);
      its.is_kept_for_good =
          its.is_kept_for_good || workload.pod.restart_policy == "Always" || !workload.pod.conduct.never_exits.empty();
      its.may_have_a_successor = its.may_have_a_successor || (!has_names && workload.origin.kind != "Pod");
    }
  }
  const bool pods_may_linger = node_failures(cluster, 1) > 0 || std::ranges::any_of(cluster.nodes, &Node::lost);
  for (size_t index = 0; index < users.size(); ++index) {
    const Users& its = users[index];
    const bool is_contested = its.pods.size() > 1 || (!its.pods.empty() && its.pods.begin()->second > 1);
    if ((is_contested && its.is_kept_for_good) || (pods_may_linger && (is_contested || its.may_have_a_successor)))
      continue;
    cluster.claims[index].access = Access::Shared;
    cluster.claims[index].attached_to.clear();
  }
}

}  // namespace

void gather_claims(bool is_self_contained, bool follows_all, Cluster& cluster, Notes& notes) {
  const auto has_claims = [](const Workload& workload) {
    return workload.pod.has_claim || !workload.pod.ephemeral_claims.empty();
  };
  if (!cluster.has_own_model && std::ranges::none_of(cluster.workloads, has_claims)) return;
  check_pod_count(cluster);
  Gatherer gatherer(is_self_contained, cluster, notes);
  for (size_t index = 0; index < cluster.workloads.size(); ++index) gatherer.add_claims_of(index);
  if (cluster.has_own_model) gatherer.add_unused_claims();
  doubt_claims(gatherer.doubts(), cluster, notes);
  if (!follows_all) forget_harmless_access_modes(cluster);
}

void doubt_claims(const std::vector<ClaimDoubt>& doubts, const Cluster& cluster, Notes& notes) {
  std::vector<std::vector<Origin>> users(cluster.claims.size());
  for (const Workload& workload : cluster.workloads) {
    for (const size_t claim : all_claims_of(workload)) users[claim].push_back(workload.origin);
  }
  for (const auto& [claim, what, sway] : doubts) {
    const Origin& origin = cluster.claims[claim].origin;
    notes.influences.push_back({remark_on(origin, what + ", which is not modelled"), {origin}, sway, users[claim]});
  }
}

std::vector<size_t> claims_of(const Workload& workload, std::int64_t ordinal) {
  std::vector<size_t> claims = workload.claims;
  if (const auto own = workload.claims_by_ordinal.find(ordinal); own != workload.claims_by_ordinal.end())
    claims.insert(claims.end(), own->second.begin(), own->second.end());
  return claims;
}

std::vector<size_t> all_claims_of(const Workload& workload) {
  std::vector<size_t> claims = workload.claims;
  for (const auto& [ordinal, own] : workload.claims_by_ordinal) claims.insert(claims.end(), own.begin(), own.end());
  return claims;
}

void renumber_claims(Workload& workload, const std::function<std::optional<size_t>(size_t)>& visit) {
  const auto renumber = [&](std::vector<size_t>& claims) {
    for (const size_t claim : std::exchange(claims, {})) {
      const std::optional<size_t> number = visit(claim);
      if (number && std::ranges::count(claims, *number) == 0) claims.push_back(*number);
    }
  };
  renumber(workload.claims);
  for (auto& [ordinal, own] : workload.claims_by_ordinal) renumber(own);
  std::erase_if(workload.claims_by_ordinal, [](const auto& entry) { return entry.second.empty(); });
}

bool can_meet_its_volume_elsewhere(const Cluster& cluster, const Workload& workload) {
  return std::ranges::any_of(all_claims_of(workload),
                             [&](size_t claim) { return cluster.claims[claim].access == Access::OneNode; });
}

}  // namespace kr::kube
