// Typed access to a YAML tree, with errors that name the field and point at it.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.hpp"
#include "kube/yaml/scalar.hpp"
#include "kube/yaml/yaml.hpp"

namespace kr::kube {

// A place in a document, which may hold nothing. As in Kubernetes, an explicit null is the same as no value, and what
// is below a missing field is missing too. Asking for the wrong type throws InputError.
class Field {
 public:
  using Type = yaml::Type;

  Field() = default;
  explicit Field(const yaml::ValuePtr& document);

  explicit operator bool() const { return value_ && value_->kind != yaml::Value::Kind::Null; }
  // As it reaches the API server: an unquoted `on` is a Boolean, and `010` and `1e3` are Integers.
  [[nodiscard]] Type type() const;
  [[nodiscard]] bool is_scalar() const { return value_ && value_->kind == yaml::Value::Kind::Scalar; }
  [[nodiscard]] bool is_mapping() const { return value_ && value_->kind == yaml::Value::Kind::Mapping; }
  // Missing, "", [] or {}.
  [[nodiscard]] bool empty() const;
  // Whatever the layout, the quoting and the order of keys.
  [[nodiscard]] bool same_as(const Field& other) const;

  [[nodiscard]] const yaml::ValuePtr& value() const { return value_; }
  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  // Of the value; of the nearest enclosing one if it is missing.
  [[nodiscard]] const Span& span() const { return span_; }
  [[nodiscard]] const Span& key_span() const { return key_span_; }

  Field operator[](std::string_view key) const;
  [[nodiscard]] std::vector<Field> items() const;
  [[nodiscard]] std::vector<Field> members() const;
  // The same value, with paths counted from here.
  [[nodiscard]] Field as_document() const;
  [[nodiscard]] Field required() const;
  void allow_only(const std::vector<std::string>& keys) const;

  // Any scalar, as it was written: an unquoted 1.20 is "1.20".
  [[nodiscard]] std::string text(std::string_view fallback = {}) const;
  // For text in which Kubernetes allows no braces, so that they can only be a template that was not rendered.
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
  [[nodiscard]] Field member(std::string_view key, const yaml::Value::Entry* entry) const;
  void expect(yaml::Value::Kind kind, std::string_view wanted) const;
  [[noreturn]] void fail_type(std::string_view wanted) const;

  yaml::ValuePtr value_;
  std::string key_;
  std::string path_;
  Span span_;
  Span key_span_;
};

// Decimal digits with an optional sign, and nothing else.
std::optional<std::int64_t> parse_integer(std::string_view text);

// As Go writes one, such as "1m30s" or "0". Nothing if it is negative or finer than a millisecond.
std::optional<Millis> parse_go_duration(std::string_view text);

// 0 if the field is missing.
Millis read_go_duration(const Field& field);

// "file:line".
std::string place(const Span& span);

}  // namespace kr::kube
