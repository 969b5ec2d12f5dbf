#include "kube/objects/validation/validation_schema.hpp"

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <limits>

namespace kr::kube {
namespace {

using Schemas = std::map<std::string, SchemaPtr, std::less<>>;

class SchemaParser {
 public:
  explicit SchemaParser(std::string_view text) : rest_(text) {}

  Schemas definitions() {
    while (!at_end()) {
      const std::string name = word();
      expect("=");
      Schema schema = *type();
      if (const ServerRule rule = rule_for(name)) schema.rule = rule;
      defined_[name] = shared(std::move(schema));
    }
    return defined_;
  }

 private:
  using Form = Schema::Form;
  using Presence = Schema::Presence;
  using Int32 = std::numeric_limits<std::int32_t>;
  using Int64 = std::numeric_limits<std::int64_t>;

  static SchemaPtr shared(Schema schema) { return std::make_shared<const Schema>(std::move(schema)); }

  bool at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \n"), rest_.size()));
    return rest_.empty();
  }

  bool take(std::string_view sign) {
    if (at_end() || !rest_.starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }

  [[noreturn]] void give_up() const {
    throw InternalError("the table of fields is malformed before: " + std::string(rest_.substr(0, rest_.find('\n'))));
  }

  void expect(std::string_view sign) {
    if (!take(sign)) give_up();
  }

  std::string word() {
    const size_t length = at_end() ? 0 : rest_.find_first_of(" \n=:,()[]{}!*^~");
    if (length == 0) give_up();
    std::string text(rest_.substr(0, length));
    rest_.remove_prefix(text.size());
    return text;
  }

  SchemaPtr type() {
    if (take("(")) return record();
    if (take("[")) {
      Schema list{.form = Form::List, .element = type()};
      if (take("by ")) list.identity = word();
      expect("]");
      return shared(std::move(list));
    }
    if (take("{")) {
      Schema map{.form = Form::Map, .format = type()->format};
      expect(":");
      map.element = type();
      expect("}");
      return shared(std::move(map));
    }
    return simple(word());
  }

  SchemaPtr simple(const std::string& text) {
    if (const auto known = defined_.find(text); known != defined_.end()) return known->second;
    if (const TextFormat* format = format_named(text)) return shared({.form = Form::Text, .format = format});
    if (const size_t dots = text.find(".."); dots != std::string::npos) {
      return shared({.form = Form::Integer,
                     .least = parse_integer(text.substr(0, dots)).value_or(Int32::min()),
                     .most = parse_integer(text.substr(dots + 2)).value_or(Int32::max())});
    }
    if (text.find('|') == std::string::npos) give_up();
    Schema choice{.form = Form::Text};
    boost::split(choice.choices, text, boost::is_any_of("|"));
    return shared(std::move(choice));
  }

  SchemaPtr record() {
    Schema schema{.form = Form::Record};
    while (!take(")")) {
      if (take("+")) {
        const SchemaPtr included = type();
        schema.members.insert(included->members.begin(), included->members.end());
        continue;
      }
      std::map<std::string, Presence> names;
      do {
        const std::string name = word();
        names[name] = presence();
      } while (take(","));
      const SchemaPtr held = take(":") ? type() : defined_.at("text");
      for (const auto& [name, mark] : names) schema.members[name] = {held, mark};
    }
    return shared(std::move(schema));
  }

  Presence presence() {
    for (const Presence mark : {Presence::Required, Presence::NeverEmpty, Presence::ExactlyOne, Presence::AtMostOne}) {
      if (take(std::string(1, static_cast<char>(mark)))) return mark;
    }
    return Presence::Optional;
  }

  std::string_view rest_;
  Schemas defined_{
      {"any", shared({})},
      {"text", shared({.form = Form::Text})},
      {"bool", shared({.form = Form::Boolean})},
      {"int64", shared({.form = Form::Integer, .least = Int64::min(), .most = Int64::max()})},
      {"natural64", shared({.form = Form::Integer, .most = Int64::max()})},
      {"quantity", shared({.form = Form::Quantity})},
      {"amount", shared({.form = Form::IntegerOrText, .format = format_named("percentage"), .most = Int32::max()})},
      {"port", shared({.form = Form::IntegerOrText, .format = format_named("portName"), .least = 1, .most = 65535})}};
};

}  // namespace

const Schema& schema_named(std::string_view name) {
  static const Schemas schemas = SchemaParser(schema_table()).definitions();
  const auto found = schemas.find(name);
  if (found == schemas.end()) throw InternalError("the table of fields lacks " + std::string(name));
  return *found->second;
}

}  // namespace kr::kube
