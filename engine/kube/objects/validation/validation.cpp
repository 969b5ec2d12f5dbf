#include "kube/objects/validation/validation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <deque>
#include <tuple>

#include "base/text.hpp"
#include "base/units.hpp"
#include "kube/objects/pods/conduct.hpp"
#include "kube/objects/quantity.hpp"
#include "kube/objects/validation/validation_kinds.hpp"
#include "kube/objects/validation/validation_schema.hpp"
#include "kube/objects/workloads/owners.hpp"
#include "kube/objects/workloads/template_annotation.hpp"

namespace kr::kube {
namespace {

// A value may be a secret in the wrong place, so only its type is told.
void require_text(const Field& field) {
  const bool is_boolean = field.type() == Field::Type::Boolean;
  if (!field.is_scalar() || field.type() == Field::Type::Text) return;
  refuse("wrong-type", fmt::format("{} must be text, not {}", field.path(), is_boolean ? "a boolean" : "a number"),
         field.span(),
         is_boolean ? "put it in quotes: without them, words such as yes, no, on, off, y and n are booleans too"
                    : "put it in quotes");
}

void refuse_if_quoted(const Field& field, Field::Type type, std::string_view wanted) {
  if (field.type() == Field::Type::Text && yaml::type_of(yaml::resolve(field.text())) == type)
    field.fail("wrong-type", fmt::format("must be {}, not {}", wanted, field.shown()), "remove the quotes");
}

// Stricter than a suggestion, since new fields are often like old ones: schedulingGroup and schedulingGates.
bool is_slip_for(std::string_view written, std::string_view known) {
  const auto is_same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  while (!written.empty() && !known.empty() && is_same(written.front(), known.front())) {
    written.remove_prefix(1);
    known.remove_prefix(1);
  }
  while (!written.empty() && !known.empty() && is_same(written.back(), known.back())) {
    written.remove_suffix(1);
    known.remove_suffix(1);
  }
  return std::max(written.size(), known.size()) <= 2;
}

std::vector<std::string> member_names(const Schema& record) {
  std::vector<std::string> names;
  names.reserve(record.members.size());
  for (const auto& [name, member] : record.members) names.push_back(name);
  return names;
}

// The path to the nearest record below this one that has such a field. Empty if none has.
std::string place_below(const Schema& record, const std::string& key) {
  std::deque<std::pair<const Schema*, std::string>> waiting{{&record, ""}};
  for (; !waiting.empty(); waiting.pop_front()) {
    const auto [schema, path] = waiting.front();
    if (schema->members.contains(key)) return path;
    if (schema->form == Schema::Form::List) waiting.emplace_back(schema->element.get(), path + "[]");
    for (const auto& [name, member] : schema->members)
      waiting.emplace_back(member.schema.get(), fmt::format("{}.{}", path, name));
  }
  return {};
}

class SchemaWalk {
 public:
  // What a server has stored may follow older rules, or have newer fields: only its types and spelling are checked.
  SchemaWalk(bool is_stored, bool knows_every_field) : is_stored_(is_stored), knows_every_field_(knows_every_field) {}

  // The rules come last, so that they can rely on every type, and a slip is reported rather than what follows from it.
  void check(const Reading& reading, const Schema& schema) {
    visit(reading.object.root, schema);
    for (const auto& [rule, field] : rules_) rule(field, reading);
  }

 private:
  using Form = Schema::Form;
  using Presence = Schema::Presence;

  struct Level {
    const Field* field;
    const Schema* schema;
  };

  // The server takes a null in a list for an empty value.
  void visit(const Field& field, const Schema& schema) {
    switch (schema.form) {
      case Form::Anything: break;
      case Form::Text: visit_text(field, schema); break;
      case Form::Boolean:
        refuse_if_quoted(field, Field::Type::Boolean, "true or false");
        std::ignore = field.boolean();
        break;
      case Form::Integer: visit_integer(field, schema); break;
      case Form::Quantity: std::ignore = read_quantity(field); break;
      case Form::IntegerOrText:
        field.type() == Field::Type::Text ? visit_text(field, schema) : visit_integer(field, schema);
        break;
      case Form::List: visit_list(field, schema); break;
      case Form::Map: visit_map(field, schema); break;
      case Form::Record: visit_record(field, schema); break;
    }
    if (schema.rule != nullptr && !is_stored_) rules_.emplace_back(schema.rule, field);
  }

  void visit_text(const Field& field, const Schema& schema) const {
    require_text(field);
    const std::string text = field.text();
    if (is_stored_) return;
    if (schema.format != nullptr) require_format(field, text, *schema.format);
    if (!schema.choices.empty()) std::ignore = field.required().one_of(schema.choices);
  }

  void visit_integer(const Field& field, const Schema& schema) const {
    refuse_if_quoted(field, Field::Type::Integer, "a whole number");
    if (!is_stored_ || field.type() != Field::Type::Integer) std::ignore = field.integer(schema.least, schema.most);
  }

  void visit_list(const Field& field, const Schema& schema) {
    std::set<std::string> identities;
    for (const Field& item : field.items()) {
      visit(item, *schema.element);
      if (schema.identity.empty() || is_stored_) continue;
      if (const Field identity = item[schema.identity]; !identity.empty() && !identities.insert(identity.text()).second)
        identity.fail("bad-value", "is the same as an earlier one", "each must be unique");
    }
  }

  void visit_map(const Field& field, const Schema& schema) {
    for (const Field& entry : field.members()) {
      if (const TextFormat* format = schema.format; !is_stored_ && format != nullptr && !format->accepts(entry.key())) {
        refuse("bad-value", fmt::format("{} is not a valid {}", entry.path(), format->noun), entry.key_span(),
               std::string(format->rule));
      }
      visit(entry, *schema.element);
    }
  }

  void visit_record(const Field& field, const Schema& schema) {
    levels_.push_back({&field, &schema});
    for (const Field& entry : field.members()) {
      const auto member = schema.members.find(entry.key());
      if (member == schema.members.end()) {
        visit_unknown(entry);
      } else if (!is_blank(entry, *member->second.schema)) {
        visit(entry, *member->second.schema);
      } else if (member->second.presence == Presence::NeverEmpty && !is_stored_) {
        entry.fail("bad-value", "must not be empty", "give it a value, or leave it out");
      }
    }
    levels_.pop_back();
    if (!is_stored_) check_presence(field, schema);
  }

  static bool is_blank(const Field& field, const Schema& schema) {
    return schema.form == Form::Text && field.is_scalar() && field.empty();
  }

  static void check_presence(const Field& field, const Schema& schema) {
    std::vector<std::string> alternatives;
    std::string chosen;
    for (const auto& [name, member] : schema.members) {
      if (member.presence == Presence::Optional || member.presence == Presence::NeverEmpty) continue;
      const Field entry = field[name];
      if (member.presence == Presence::Required) {
        if (entry.required().type() == Field::Type::List && entry.empty())
          entry.fail("missing-field", "must not be empty");
        continue;
      }
      if (member.presence == Presence::ExactlyOne) alternatives.push_back(name);
      if (entry && !chosen.empty()) entry.fail("bad-value", "must not be set together with " + chosen);
      if (entry) chosen = name;
    }
    if (chosen.empty() && !alternatives.empty()) field.fail("missing-field", "needs one of " + join(alternatives));
  }

  void visit_unknown(const Field& entry) const {
    const std::string& key = entry.key();
    const Level& level = levels_.back();
    std::string hint = suggest(key, member_names(*level.schema));
    const auto is_slip = [&](const auto& member) { return is_slip_for(key, member.first); };
    if ((is_stored_ || !knows_every_field_) && std::ranges::none_of(level.schema->members, is_slip)) return;
    if (hint.empty()) hint = proper_place(key);
    if (hint.empty()) hint = "the keys are " + join(member_names(*level.schema));
    refuse("unknown-key", fmt::format("unknown key '{}'", entry.path()), entry.key_span(), hint);
  }

  // For a field that is indented too little or too far.
  [[nodiscard]] std::string proper_place(const std::string& key) const {
    for (size_t depth = levels_.size(); depth-- > 0;) {
      if (!levels_[depth].schema->members.contains(key)) continue;
      return depth == 0 ? "it belongs at the top of the object" : "it belongs in " + levels_[depth].field->path();
    }
    const std::string below = place_below(*levels_.back().schema, key);
    if (below.empty()) return {};
    const std::string path = fmt::format("{}{}", levels_.back().field->path(), below);
    return "it may belong in " + path.substr(path.starts_with('.') ? 1 : 0);
  }

  bool is_stored_;
  bool knows_every_field_;
  std::vector<Level> levels_;
  std::vector<std::pair<ServerRule, Field>> rules_;
};

// One such workload in a dump is no reason to refuse the rest.
void doubt_if_pods_are_refused(const Reading& reading) {
  const Object& object = reading.object;
  try {
    check_admission(pod_in(object)["spec"], reading);
    if (object.origin.kind == "StatefulSet") check_revision_label(object.root, reading);
  } catch (const InputError& error) {
    reading.doubt(error.diagnostic().span, "it can make no pods: " + error.diagnostic().message);
  }
}

void warn_if_removed(const ServedKind& served, const Reading& reading) {
  if (served.removed_in == 0 || reading.kubernetes < release(1, served.removed_in)) return;
  reading.warn(reading.object.root["apiVersion"].span(),
               fmt::format("Kubernetes has not served {} since {}, so it is read with that version's defaults; use {}",
                           served.api_version, format_release(release(1, served.removed_in)),
                           current_version(served.kind)->api_version));
}

}  // namespace

bool is_modelled_kind(const std::string& kind) { return current_version(kind) != nullptr; }

void validate(const Reading& reading) {
  const Object& object = reading.object;
  refuse_misplaced_conduct(object);
  refuse_misplaced_template(reading);
  const ServedKind* served = served_kind(object);
  if (object.is("", "Service") && !object.is_stamped()) check_service_ports(object.root["spec"]);
  if (served == nullptr) return;
  warn_if_removed(*served, reading);
  if (served->kind == "KubeletConfiguration") return;  // It is a file of the kubelet's.
  object.require_name();
  const Field metadata = object.root["metadata"];
  const bool is_pod = served->kind == "Pod";
  const bool is_stamped = metadata["uid"] || metadata["resourceVersion"] || metadata["creationTimestamp"];
  if (is_stamped && is_pod) return;  // Nobody edits these, and they are most of a dump.
  // A dump may have been trimmed, but only a controller makes what it owns, and only a kubelet gives a pod its phase.
  const bool is_stored = is_stamped || controller_of(metadata) || (is_pod && object.root["status"]["phase"]);
  // Karpenter has releases of its own.
  SchemaWalk(is_stored, served->kind != "NodePool")
      .check(reading, schema_named(served->schema.empty() ? served->kind : served->schema));
  if (is_stamped && !controller_of(metadata)) doubt_if_pods_are_refused(reading);
}

}  // namespace kr::kube
