#include <algorithm>
#include <charconv>
#include <iterator>
#include <nlohmann/json.hpp>

#include "kube/yaml/syntax.hpp"

namespace kr::kube::yaml {
namespace {

using Json = nlohmann::json;

// The library gives no position with a token, so this tells how far it has read.
struct WatchedIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return **position; }
  WatchedIterator& operator++() {
    ++*position;
    return *this;
  }
  bool operator==(const WatchedIterator& other) const { return *position == *other.position; }

  const char** position;
};

// Has the members that nlohmann::json_sax asks for.
class JsonObject {
 public:
  JsonObject(const Cursor& start, Builder& builder) : cursor_(start), builder_(builder), read_(start.rest.data()) {}

  bool read() {
    const char* end = cursor_.rest.data() + cursor_.rest.size();
    return Json::sax_parse(WatchedIterator{&read_}, WatchedIterator{&end}, this, Json::input_format_t::json, false);
  }
  // After the object, or at the token that is wrong.
  [[nodiscard]] const Cursor& cursor() const { return cursor_; }
  [[nodiscard]] bool is_cut_off() const { return is_cut_off_; }

  bool null() { return scalar(Type::Null, {}); }
  bool boolean(bool value) { return scalar(Type::Boolean, value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return scalar(Type::Integer, std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return number(std::to_string(value)); }
  bool number_float(double, const std::string& text) { return number(text); }
  bool string(const std::string& text) { return scalar(Type::Text, text); }
  bool key(const std::string& text) { return string(text); }
  static bool binary(const Json::binary_t&) { return false; }
  bool start_object(size_t) { return open(Type::Mapping); }
  bool start_array(size_t) { return open(Type::List); }
  bool end_object() { return end_array(); }
  bool end_array() {
    pass_token();
    builder_.close();
    return true;
  }
  bool parse_error(size_t, const std::string&, const Json::exception&) {
    is_cut_off_ = read_ == cursor_.rest.data() + cursor_.rest.size();
    pass_separators();
    return false;
  }

 private:
  void pass_separators() {
    const auto is_separator = [](char c) { return c == ' ' || c == ':' || c == ',' || (c >= '\t' && c <= '\r'); };
    const char* from = cursor_.rest.data();
    cursor_.advance(static_cast<size_t>(std::find_if_not(from, read_, is_separator) - from));
  }
  void pass_token() { cursor_.advance(static_cast<size_t>(read_ - cursor_.rest.data())); }

  Node token(Type type) {
    pass_separators();
    const Node node{.line = cursor_.line, .column = cursor_.column, .type = type};
    pass_token();
    return node;
  }
  bool scalar(Type type, std::string_view text) {
    builder_.scalar(token(type), text);
    return true;
  }
  bool number(std::string_view text) { return scalar(type_of(resolve(text)), text); }
  bool open(Type type) {
    builder_.open(token(type));
    return true;
  }

  Cursor cursor_;
  Builder& builder_;
  const char* read_;
  bool is_cut_off_ = false;
};

// Of the escape `\uXXXX` that the text starts with: 0xD800 or 0xDC00 for a surrogate, and otherwise something else.
unsigned half_of_pair(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= 6 && text.starts_with("\\u")) std::from_chars(text.data() + 2, text.data() + 6, unit, 16);
  return unit & 0xFC00U;
}

}  // namespace

void replace_lone_surrogates(std::string& json) {
  constexpr size_t kEscape = 6;
  for (size_t at = json.find('\\'); at != std::string::npos; at = json.find('\\', at + 2)) {
    const std::string_view rest = std::string_view(json).substr(at);
    const unsigned half = half_of_pair(rest);
    if (half == 0xD800 && half_of_pair(rest.substr(kEscape)) == 0xDC00) {
      at += kEscape;
    } else if (half == 0xD800 || half == 0xDC00) {
      json.replace(at, kEscape, "\\uFFFD");
    }
  }
}

std::optional<JsonFault> read_json(Cursor& cursor, Builder& builder) {
  for (Cursor next = cursor.past_space(); next.rest.starts_with('{'); next = cursor.past_space()) {
    JsonObject object(next, builder);
    if (!object.read()) {
      builder.abandon();
      const Store& store = builder.store();
      return JsonFault{store.span(next.line, next.column), store.span(object.cursor().line, object.cursor().column),
                       object.is_cut_off()};
    }
    cursor = object.cursor();
  }
  return {};
}

}  // namespace kr::kube::yaml
