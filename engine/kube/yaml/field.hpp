// Typed access to a YAML tree, with errors that name the field and point at it.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.hpp"
#include "kube/yaml/yaml.hpp"

namespace kr::kube {

namespace yaml {
struct Trail;
}

// A place in a document, which may hold nothing. As in Kubernetes, an explicit null is the same as no value, and what
// is below a missing field is missing too. Asking for the wrong type throws InputError.
//
// For messages, use path() and shown(), which keep secrets out; key() and text() are whatever the file has.
class Field {
 public:
  using Type = yaml::Type;

  Field() = default;
  explicit Field(const yaml::Value& document);

  explicit operator bool() const { return node_ != nullptr && node_->type != Type::Null; }
  // As it reaches the API server: an unquoted `on` is a Boolean, and `010` and `1e3` are Integers.
  [[nodiscard]] Type type() const { return node_ == nullptr ? Type::Missing : node_->type; }
  [[nodiscard]] bool is_scalar() const { return *this && !node_->is_collection(); }
  [[nodiscard]] bool is_mapping() const { return type() == Type::Mapping; }
  // Missing, "", [] or {}.
  [[nodiscard]] bool empty() const { return !*this || node_->size == 0; }
  // Whatever the layout, the quoting and the order of keys.
  [[nodiscard]] bool same_as(const Field& other) const;

  [[nodiscard]] yaml::Value value() const;
  [[nodiscard]] const std::string& key() const;
  [[nodiscard]] std::string path() const;
  // "'250x'" or "the text '3'"; but only "a number" or "text" where it may be secret.
  [[nodiscard]] std::string shown() const;
  // Of the value; of the nearest enclosing one if it is missing.
  [[nodiscard]] Span span() const;
  [[nodiscard]] Span key_span() const;

  Field operator[](std::string_view key) const;
  [[nodiscard]] std::vector<Field> items() const;
  [[nodiscard]] std::vector<Field> members() const;
  // The same value, with paths counted from here.
  [[nodiscard]] Field as_document() const;
  [[nodiscard]] Field required() const;
  void allow_only(const std::vector<std::string>& keys) const;

  // Any scalar. An unquoted 1.20 is "1.20", but outside a scenario a whole number is in plain digits.
  [[nodiscard]] std::string text(std::string_view fallback = {}) const;
  // For a name, a label or the like, which reports show. Refuses braces, which can only be a template that was not
  // rendered, and text that has run on into what follows it.
  [[nodiscard]] std::string rendered_text() const;
  [[nodiscard]] std::vector<std::string> texts() const;
  // Empty if the field is.
  [[nodiscard]] std::string one_of(const std::vector<std::string>& choices) const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::int64_t least = 0,
                                                    std::int64_t most = std::numeric_limits<std::int32_t>::max()) const;

  // The message is the field's path, then `complaint`.
  [[noreturn]] void fail(std::string code, std::string_view complaint, std::string hint = {}) const;

 private:
  explicit Field(yaml::Trail trail);
  [[nodiscard]] const yaml::Trail& trail() const;
  [[nodiscard]] Span span_of(const yaml::Node* node) const;
  void check_is_one_value() const;
  void expect_shape(bool has_it, std::string_view wanted) const;
  [[noreturn]] void fail_type(std::string_view wanted) const;

  const yaml::Node* node_ = nullptr;
  std::shared_ptr<const yaml::Trail> trail_;
};

// Those of a file that are not empty. Throws InputError.
std::vector<Field> documents_in(SourceFile file);

// Decimal digits with an optional sign, and nothing else.
std::optional<std::int64_t> parse_integer(std::string_view text);

// As Go writes one, such as "1m30s" or "0". Nothing if it is negative or finer than a millisecond.
std::optional<Millis> parse_go_duration(std::string_view text);

// 0 if the field is missing.
Millis read_go_duration(const Field& field);

// "file:line".
std::string place(const Span& span);

}  // namespace kr::kube
