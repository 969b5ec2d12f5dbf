#include "kube/yaml/yaml.hpp"

#include <fmt/format.h>
#include <yaml.h>

#include <algorithm>
#include <map>
#include <new>
#include <string_view>
#include <utility>

namespace kr::kube::yaml {
namespace {

using Kind = Value::Kind;

std::string_view view(const yaml_char_t* text) {
  return text == nullptr ? std::string_view() : reinterpret_cast<const char*>(text);
}

bool line_has_template(const Span& span) {
  std::string_view text = span.file->text;
  for (int line = 1; line < span.line; ++line) {
    const size_t end = text.find('\n');
    if (end == std::string_view::npos) return false;
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find('\n')).find("{{") != std::string_view::npos;
}

// Owns libyaml's parser and its latest event.
class Events {
 public:
  explicit Events(const std::shared_ptr<const SourceFile>& file) : source_(file), shown_(file) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(source_->text.data()),
                                 source_->text.size());
  }
  Events(const Events&) = delete;
  Events& operator=(const Events&) = delete;
  ~Events() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  const yaml_event_t& next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) fail();
    if (event_.type == YAML_STREAM_START_EVENT && event_.data.stream_start.encoding != YAML_UTF8_ENCODING) {
      // Diagnostics quote their line as UTF-8, so these go without the quotation.
      shown_ = std::make_shared<SourceFile>(SourceFile{source_->name, {}});
    }
    return event_;
  }

  [[nodiscard]] Span span() const {
    Span span = at(event_.start_mark);
    if (event_.end_mark.line == event_.start_mark.line && event_.end_mark.column > event_.start_mark.column) {
      span.length = static_cast<int>(event_.end_mark.column - event_.start_mark.column);
    }
    return span;
  }

 private:
  [[nodiscard]] Span at(const yaml_mark_t& mark) const {
    return {shown_, static_cast<int>(mark.line) + 1, static_cast<int>(mark.column) + 1};
  }

  // libyaml decodes ahead of the parser, and gives only a byte offset for what it cannot decode.
  [[nodiscard]] Span at_offset(size_t offset) const {
    const std::string_view before = std::string_view(source_->text).substr(0, offset);
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
    return {shown_, static_cast<int>(std::ranges::count(before, '\n')) + 1,
            static_cast<int>(std::ranges::count_if(line, starts_character)) + 1};
  }

  [[noreturn]] void fail() const {
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    if (parser_.error == YAML_READER_ERROR) {
      refuse("not-text", fmt::format("this is not YAML or JSON text: {}", parser_.problem),
             at_offset(parser_.problem_offset), "the file is binary, or in an encoding other than UTF-8 and UTF-16");
    }
    const Span problem = at(parser_.problem_mark);
    if (line_has_template(problem)) refuse_template(problem);
    if (parser_.context == nullptr) refuse("yaml-syntax", parser_.problem, problem);
    const Span context = at(parser_.context_mark);
    if (line_has_template(context)) refuse_template(context);
    refuse("yaml-syntax", fmt::format("{} {} that starts on line {}", parser_.problem, parser_.context, context.line),
           problem);
  }

  std::shared_ptr<const SourceFile> source_;
  std::shared_ptr<const SourceFile> shown_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

// What a value would come to if its aliases were written out.
struct Extent {
  size_t values = 0;
  size_t text = 0;
  size_t depth = 0;
};

struct Measured {
  ValuePtr value;
  Extent extent;
};

bool is_merge_key(const Value& key) { return key.text == "<<" && !key.quoted; }

// A mapping's own keys beat merged ones, and an earlier merge beats a later one.
std::vector<Value::Entry> pair_up(const std::vector<ValuePtr>& keys_and_values) {
  std::vector<Value::Entry> entries;
  std::vector<ValuePtr> merged;
  std::map<std::string_view, int> lines;
  for (size_t i = 0; i + 1 < keys_and_values.size(); i += 2) {
    const ValuePtr& key = keys_and_values[i];
    const ValuePtr& value = keys_and_values[i + 1];
    if (is_merge_key(*key) && value->kind == Kind::Sequence) {
      merged.insert(merged.end(), value->items.begin(), value->items.end());
    } else if (is_merge_key(*key)) {
      merged.push_back(value);
    } else if (const auto [first, is_new] = lines.emplace(key->text, key->span.line); is_new) {
      entries.push_back({key, value});
    } else {
      refuse("duplicate-key", fmt::format("the key '{}' is already given on line {}", key->text, first->second),
             key->span, key->text == "apiVersion" ? "is a '---' missing between two objects?" : "");
    }
  }
  for (const ValuePtr& source : merged) {
    if (source->kind != Kind::Mapping) refuse("wrong-type", "'<<' can only merge mappings", source->span);
    for (const Value::Entry& entry : source->entries) {
      if (lines.emplace(entry.key->text, entry.key->span.line).second) entries.push_back(entry);
    }
  }
  return entries;
}

// Keeps its own stack, so that no input can overflow the machine's.
class TreeBuilder {
 public:
  void scalar(const yaml_event_t& event, const Span& span) {
    const auto& scalar = event.data.scalar;
    const std::string_view tag = view(scalar.tag);
    Value value{.kind = Kind::Scalar,
                .quoted = tag.empty() ? scalar.style != YAML_PLAIN_SCALAR_STYLE : tag == YAML_STR_TAG,
                .span = span,
                .text = std::string(reinterpret_cast<const char*>(scalar.value), scalar.length)};
    const std::string& text = value.text;
    if (!value.quoted && (text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL")) {
      value.kind = Kind::Null;
    }
    const Extent extent{.values = 1, .text = scalar.length};
    charge(extent, span);
    finish({std::make_shared<Value>(std::move(value)), extent}, view(scalar.anchor));
  }

  void alias(std::string_view anchor, const Span& span) {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      refuse("unknown-anchor", fmt::format("'*{}' names no anchor that is complete by here", anchor), span,
             "an anchor must come before its aliases, in the same document, and cannot contain them");
    }
    if (found->second.extent.depth > 0) check_is_not_key(span);
    charge(found->second.extent, span);
    finish(found->second, {});
  }

  void open(Kind kind, std::string_view anchor, Span span) {
    span.length = 1;
    check_is_not_key(span);
    const Extent extent{.values = 1, .depth = 1};
    charge(extent, span);
    open_.push_back({{.kind = kind, .span = std::move(span)}, std::string(anchor), extent});
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    if (closed.value.kind == Kind::Mapping) {
      const std::vector<ValuePtr> keys_and_values = std::exchange(closed.value.items, {});
      closed.value.entries = pair_up(keys_and_values);
      // Merging copies entries, which nested merges would otherwise do many times over at no charge.
      const size_t written = keys_and_values.size() / 2;
      charge({.values = std::max(closed.value.entries.size(), written) - written}, closed.value.span);
    }
    finish({std::make_shared<Value>(std::move(closed.value)), closed.extent}, closed.anchor);
  }

  void end_document() { anchors_.clear(); }
  std::vector<ValuePtr> take_documents() { return std::move(documents_); }

 private:
  struct Open {
    Value value;  // A mapping gathers its keys and values in `items`, in turn.
    std::string anchor;
    Extent extent;
  };

  // `{{ .Values.name }}` is well-formed YAML: a mapping whose key is a mapping.
  void check_is_not_key(const Span& span) const {
    if (open_.empty() || open_.back().value.kind != Kind::Mapping || open_.back().value.items.size() % 2 != 0) return;
    if (line_has_template(span)) refuse_template(span);
    refuse("wrong-type", "a key must be text, not a list or a mapping", span);
  }

  void charge(const Extent& extent, const Span& span) {
    if (open_.size() + extent.depth > kDeepestNesting) {
      refuse("too-deep", fmt::format("values are nested deeper than the limit of {}", kDeepestNesting), span);
    }
    total_.values += extent.values;
    total_.text += extent.text;
    if (total_.values > kMostValues || total_.text > kMostText) {
      refuse("too-large",
             fmt::format("with its aliases expanded, this file passes the limit of {} values or {} MiB of text",
                         fmt::group_digits(kMostValues), kMostText >> 20),
             span);
    }
  }

  void finish(const Measured& measured, std::string_view anchor) {
    if (!anchor.empty()) anchors_.insert_or_assign(std::string(anchor), measured);
    if (open_.empty()) {
      if (measured.value->kind != Kind::Null) documents_.push_back(measured.value);
      return;
    }
    Open& parent = open_.back();
    parent.value.items.push_back(measured.value);
    parent.extent.values += measured.extent.values;
    parent.extent.text += measured.extent.text;
    parent.extent.depth = std::max(parent.extent.depth, measured.extent.depth + 1);
  }

  std::vector<Open> open_;
  std::map<std::string, Measured, std::less<>> anchors_;
  std::vector<ValuePtr> documents_;
  Extent total_;
};

}  // namespace

std::vector<ValuePtr> parse(const std::shared_ptr<const SourceFile>& file) {
  Events events(file);
  TreeBuilder tree;
  for (;;) {
    const yaml_event_t& event = events.next();
    switch (event.type) {
      case YAML_SCALAR_EVENT: tree.scalar(event, events.span()); break;
      case YAML_ALIAS_EVENT: tree.alias(view(event.data.alias.anchor), events.span()); break;
      case YAML_SEQUENCE_START_EVENT:
        tree.open(Kind::Sequence, view(event.data.sequence_start.anchor), events.span());
        break;
      case YAML_MAPPING_START_EVENT:
        tree.open(Kind::Mapping, view(event.data.mapping_start.anchor), events.span());
        break;
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT: tree.close(); break;
      case YAML_DOCUMENT_END_EVENT: tree.end_document(); break;
      case YAML_STREAM_END_EVENT: return tree.take_documents();
      default: break;
    }
  }
}

void refuse_template(const Span& span) {
  refuse("unrendered-template", "this looks like a Helm template that has not been rendered", span,
         "render it first: helm template CHART | kuberace check -");
}

}  // namespace kr::kube::yaml
