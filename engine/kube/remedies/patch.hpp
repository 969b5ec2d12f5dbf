// Changes to the documents themselves, so that what a finding suggests is exactly what was loaded and checked.
#pragma once

#include <optional>
#include <variant>

#include "base/advice.hpp"
#include "kube/objects/object.hpp"

namespace kr::kube {

// A field of an object that remembers the way there. The object must outlive it.
class Spot {
 public:
  using Step = std::variant<std::string, size_t>;

  explicit Spot(const Object& object) : object_(&object), field_(object.root) {}

  explicit operator bool() const { return static_cast<bool>(field_); }
  explicit operator const Field&() const { return field_; }
  const Field* operator->() const { return &field_; }
  Spot operator[](const std::string& key) const { return below(field_[key], key); }
  [[nodiscard]] std::vector<Spot> items() const;
  [[nodiscard]] std::vector<Spot> members() const;

  [[nodiscard]] const Object& object() const { return *object_; }
  [[nodiscard]] const Field& field() const { return field_; }
  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  [[nodiscard]] Citation cite() const;
  bool operator==(const Spot& other) const { return object_ == other.object_ && steps_ == other.steps_; }

 private:
  [[nodiscard]] Spot below(Field field, Step step) const;

  const Object* object_;
  Field field_;
  std::vector<Step> steps_;
};

struct Edit {
  Spot spot;
  Correction::Operation operation;
  yaml::Value value{};
  std::optional<Origin> new_object{};  // If so, `value` is the whole of it, and `spot` only what it stands beside.

  [[nodiscard]] Correction describe() const;
};

// Where several remove items of one list, they come in the list's order.
using Patch = std::vector<Edit>;

// Missing mappings on the way are made.
Edit setting(Spot spot, yaml::Value value);
Edit appending(Spot list, const std::vector<yaml::Value>& items);
// Of a field, an item or a whole object.
Edit removal(Spot spot);

using Entries = std::vector<std::pair<std::string, yaml::Value>>;

// A new object, in the namespace of `beside` if its kind has one, with `entries` after its metadata.
Edit addition(const Object& beside, std::string_view api_version, const std::string& kind, const std::string& name,
              Entries entries, const Labels& labels = {});

yaml::Value yaml_text(std::string_view text);
yaml::Value yaml_number(std::int64_t number);
yaml::Value yaml_boolean(bool truth);
yaml::Value yaml_list(const std::vector<yaml::Value>& items);
yaml::Value yaml_mapping(const Entries& entries);
yaml::Value yaml_labels(const Labels& labels);
// To make a mapping like it.
Entries entries_of(const Spot& mapping);

// Leaves alone the documents that the patch is not about, and whatever shares a changed value through an alias.
std::vector<Field> patched(const std::vector<Field>& documents, const Patch& patch);
// The documents of the patch's new objects, which `patched` leaves out.
std::vector<Field> added_by(const Patch& patch);

}  // namespace kr::kube
