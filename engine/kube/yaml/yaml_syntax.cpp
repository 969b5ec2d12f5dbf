#include <fmt/core.h>
#include <utf8.h>
#include <yaml.h>

#include <algorithm>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <new>

#include "kube/yaml/syntax.hpp"

namespace kr::kube::yaml {
namespace {

std::string_view view(const yaml_char_t* text) {
  return text == nullptr ? std::string_view() : reinterpret_cast<const char*>(text);
}

std::optional<std::string> from_base64(std::string digits) {
  namespace iterators = boost::archive::iterators;
  using Bytes = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
  std::erase_if(digits, [](char c) { return c == '=' || c == '\n' || c == ' '; });
  std::string bytes;
  try {
    std::copy_n(Bytes(digits.c_str()), digits.size() * 6 / 8, std::back_inserter(bytes));
  } catch (const iterators::dataflow_exception&) {
    return {};
  }
  return utf8::replace_invalid(bytes);
}

// Nothing if the text is not what the tag says. To kubectl, a tag that it does not know means text.
std::optional<Type> type_under(std::string_view tag, std::string_view text) {
  const Type plain = type_of(resolve(text));
  const auto only_if = [&](bool fits) { return fits ? std::optional(plain) : std::nullopt; };
  if (tag == YAML_NULL_TAG) return only_if(plain == Type::Null);
  if (tag == YAML_BOOL_TAG) return only_if(plain == Type::Boolean);
  if (tag == YAML_INT_TAG) return only_if(std::holds_alternative<std::int64_t>(resolve(text)));
  if (tag == YAML_FLOAT_TAG) return only_if(plain == Type::Integer || plain == Type::Float);
  return Type::Text;
}

// The line itself is never shown, so this names what is hard to see in it.
std::string likely_cause(std::string_view line) {
  if (line.starts_with("```")) return "take out the Markdown fence around the YAML";
  if (line.starts_with("<<<<<<<") || line.starts_with("=======")) return "a merge conflict is not resolved here";
  const std::string_view indent = line.substr(0, line.find_first_not_of(" \t"));
  if (line.substr(indent.size()).starts_with("//")) return "JSON has no comments, and YAML's start with '#'";
  if (indent.find('\t') != std::string_view::npos) return "indent with spaces, not tabs";
  if (line.find("\u00A0") != std::string_view::npos)
    return "there is a no-break space here, where YAML needs a plain one";
  return {};
}

// Owns libyaml's parser and its latest event.
class YamlStream {
 public:
  YamlStream(const Cursor& start, Builder& builder) : start_(start), builder_(builder) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(start.rest.data()),
                                 start.rest.size());
  }
  YamlStream(const YamlStream&) = delete;
  YamlStream& operator=(const YamlStream&) = delete;
  ~YamlStream() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  void read() {
    while (event_.type != YAML_STREAM_END_EVENT) {
      yaml_event_delete(&event_);
      if (yaml_parser_parse(&parser_, &event_) == 0) fail();
      switch (event_.type) {
        case YAML_SCALAR_EVENT: scalar(); break;
        case YAML_ALIAS_EVENT: builder_.alias(at(event_.start_mark), view(event_.data.alias.anchor)); break;
        case YAML_SEQUENCE_START_EVENT: open(Type::List, view(event_.data.sequence_start.anchor)); break;
        case YAML_MAPPING_START_EVENT: open(Type::Mapping, view(event_.data.mapping_start.anchor)); break;
        case YAML_SEQUENCE_END_EVENT:
        case YAML_MAPPING_END_EVENT: builder_.close(); break;
        default: break;
      }
    }
  }

 private:
  [[nodiscard]] Node at(const yaml_mark_t& mark, Type type = Type::Null) const {
    return {.line = start_.line + static_cast<int>(mark.line),
            .column = (mark.line == 0 ? start_.column : 1) + static_cast<int>(mark.column),
            .type = type};
  }
  [[nodiscard]] Span span_at(const yaml_mark_t& mark) const { return builder_.store().span(at(mark)); }

  void scalar() {
    const auto& scalar = event_.data.scalar;
    const std::string_view tag = view(scalar.tag);
    const std::string_view text(reinterpret_cast<const char*>(scalar.value), scalar.length);
    const bool is_plain = tag.empty() && scalar.style == YAML_PLAIN_SCALAR_STYLE;
    Node node = at(event_.start_mark, is_plain ? type_of(resolve(text)) : Type::Text);
    node.is_merge_key = text == "<<" && (is_plain || tag == "tag:yaml.org,2002:merge");
    node.is_folded = event_.end_mark.line > event_.start_mark.line && scalar.style != YAML_LITERAL_SCALAR_STYLE &&
                     scalar.style != YAML_FOLDED_SCALAR_STYLE && text.find(' ') != std::string_view::npos;
    if (tag.empty()) return builder_.scalar(node, text, view(scalar.anchor));

    const std::optional<Type> type = type_under(tag, text);
    const std::optional<std::string> meant =
        tag == "tag:yaml.org,2002:binary" ? from_base64(std::string(text)) : std::string(text);
    if (!type || !meant) refuse("wrong-type", "this value is not what its tag says", span_at(event_.start_mark));
    node.type = *type;
    builder_.scalar(node, *meant, view(scalar.anchor));
  }

  void open(Type type, std::string_view anchor) {
    // `{{ .Values.name }}` is well-formed YAML: a mapping whose key is a mapping.
    if (builder_.expects_key()) check_for_template(event_.start_mark);
    builder_.open(at(event_.start_mark, type), anchor);
  }

  [[nodiscard]] std::string_view line_at(const yaml_mark_t& mark) const {
    std::string_view text = start_.rest;
    for (size_t line = 0; line < mark.line; ++line) {
      const size_t end = text.find('\n');
      if (end == std::string_view::npos) return {};
      text.remove_prefix(end + 1);
    }
    return text.substr(0, text.find('\n'));
  }

  void check_for_template(const yaml_mark_t& mark) const {
    if (line_at(mark).find("{{") != std::string_view::npos) refuse_template(span_at(mark));
  }

  [[noreturn]] void fail() const {
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    if (parser_.error == YAML_READER_ERROR) {
      // libyaml decodes ahead of the parser, and gives only a byte offset for what it cannot decode.
      Cursor problem = start_;
      problem.advance(parser_.problem_offset);
      refuse_bytes(parser_.problem, builder_.store().span(problem.line, problem.column));
    }
    check_for_template(parser_.problem_mark);
    const Span problem = span_at(parser_.problem_mark);
    std::string hint = likely_cause(line_at(parser_.problem_mark));
    // A key that lost its colon to a look-alike is only noticed on the next line.
    if (hint.empty() && parser_.problem_mark.line > 0)
      hint = likely_cause(line_at({.line = parser_.problem_mark.line - 1}));
    if (parser_.context == nullptr) refuse("yaml-syntax", parser_.problem, problem, hint);
    check_for_template(parser_.context_mark);
    refuse("yaml-syntax",
           fmt::format("{} {} that starts on line {}", parser_.problem, parser_.context, at(parser_.context_mark).line),
           problem, hint);
  }

  Cursor start_;
  Builder& builder_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

}  // namespace

void read_yaml(const Cursor& cursor, Builder& builder) { YamlStream(cursor, builder).read(); }

}  // namespace kr::kube::yaml
