#include "kube/yaml/yaml.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <utility>

#include "kube/yaml/meaning.hpp"
#include "kube/yaml/syntax.hpp"

namespace kr::kube::yaml {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kSpace = " \t\r\n";

std::string from_utf16(std::string_view bytes, const Span& file) {
  const size_t high = bytes.starts_with('\xFE') ? 0 : 1;
  const auto byte = [&](size_t at) { return static_cast<unsigned char>(bytes[at]); };
  if (bytes.size() % 2 != 0) refuse_bytes("its UTF-16 ends in the middle of a character", file);
  std::u16string units(bytes.size() / 2, 0);
  for (size_t i = 0; i < units.size(); ++i) {
    units[i] = static_cast<char16_t>(byte(2 * i + high) << 8U | byte(2 * i + 1 - high));
  }
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::invalid_utf16&) {
    refuse_bytes("its UTF-16 has half a surrogate pair", file);
  }
}

// Each file that `cat` has joined may start with one: on a line of its own, or right after a JSON object.
void drop_byte_order_marks(std::string& text) {
  size_t kept = text.find(kByteOrderMark);
  if (kept == std::string::npos) return;
  for (size_t at = kept; at < text.size(); ++at) {
    const bool starts_file = kept == 0 || text[kept - 1] == '\n' || text[kept - 1] == '}';
    if (starts_file && std::string_view(text).substr(at).starts_with(kByteOrderMark)) {
      at += kByteOrderMark.size() - 1;
    } else {
      text[kept++] = text[at];
    }
  }
  text.resize(kept);
}

// As for kubectl, it is UTF-16 only if it is marked so, and a byte that is not UTF-8 is U+FFFD.
std::string decoded(std::string bytes, const Span& file) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    bytes = from_utf16(bytes, file);
  } else if (!utf8::is_valid(bytes)) {
    // The library throws if the text ends inside a character.
    bytes = utf8::replace_invalid(bytes + '\n');
  }
  drop_byte_order_marks(bytes);
  if (Cursor{bytes}.past_space().rest.starts_with('{')) replace_lone_surrogates(bytes);
  return bytes;
}

bool begins_like_json(Cursor cursor) {
  cursor = cursor.past_space();
  cursor.advance(1);
  return cursor.past_space().rest.starts_with('"');
}

// What is not JSON may be YAML that starts with a brace. If it is neither, the error is that of the likelier.
void read_rest_as_yaml(const Cursor& cursor, const std::optional<JsonFault>& fault, Builder& builder) {
  const size_t documents = builder.documents().size();
  try {
    read_yaml(cursor, builder);
  } catch (const InputError& error) {
    if (!fault || error.diagnostic().code != "yaml-syntax" || builder.documents().size() > documents ||
        !begins_like_json(cursor))
      throw;
    if (!fault->is_cut_off) refuse("json-syntax", "this is not valid JSON", fault->problem);
    refuse("json-syntax", fmt::format("the file ends inside the JSON object from line {}", fault->start.line),
           fault->problem, "was it cut off while it was written or copied?");
  }
  // kubectl cuts a file into documents at line feeds alone, and reads only the first of each piece.
  if (const size_t separator = cursor.rest.find("\r---");
      separator != std::string_view::npos && builder.documents().size() > documents + 1) {
    Cursor place = cursor;
    place.advance(separator + 1);
    refuse("yaml-syntax", "kubectl would lose the documents after this '---', which follows a bare carriage return",
           builder.store().span(place.line, place.column), "end the lines with LF or CRLF");
  }
}

void read_documents(std::string_view text, Builder& builder) {
  Cursor cursor{text};
  const std::optional<JsonFault> fault = read_json(cursor, builder);
  if (!cursor.past_space().rest.empty()) read_rest_as_yaml(cursor, fault, builder);
}

std::vector<Value> meanings(const Builder& builder, const std::shared_ptr<Store>& store) {
  std::vector<Value> values;
  for (const Node& written : builder.documents()) {
    const Node document = Meaning(*store).of(written);
    if (document.type != Type::Null) values.push_back({store, store->keep(document)});
  }
  return values;
}

}  // namespace

void Cursor::advance(size_t bytes) {
  const std::string_view passed = rest.substr(0, bytes);
  int across = column;
  for (const char byte : passed) {
    if (byte == '\n') {
      ++line;
      across = 1;
    } else if (const bool starts_character = (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; starts_character) {
      ++across;
    }
  }
  column = across;
  rest.remove_prefix(passed.size());
}

Cursor Cursor::past_space() const {
  Cursor next = *this;
  next.advance(rest.find_first_not_of(kSpace));
  return next;
}

std::vector<Value> parse(SourceFile file) {
  const auto store = std::make_shared<Store>(std::move(file.name));
  Builder builder(*store, ManagedFields::Drop);
  // The text is freed before the tree grows any further.
  read_documents(decoded(std::move(file.text), store->span(0, 0)), builder);
  return meanings(builder, store);
}

JsonStream parse_json(SourceFile file) {
  const auto store = std::make_shared<Store>(std::move(file.name));
  const std::string text = decoded(std::move(file.text), store->span(0, 0));
  Builder builder(*store, ManagedFields::Keep);
  Cursor cursor{text};
  JsonStream stream{.fault = read_json(cursor, builder)};
  stream.objects = meanings(builder, store);
  cursor = cursor.past_space();
  if (!stream.fault && !cursor.rest.empty()) stream.other_text = store->span(cursor.line, cursor.column);
  return stream;
}

void refuse_template(const Span& span) {
  refuse("unrendered-template", "this looks like a Helm template that has not been rendered", span,
         "render it first: helm template CHART | kuberace check -");
}

void refuse_bytes(std::string_view problem, const Span& span) {
  refuse("not-text", fmt::format("this is not YAML or JSON text: {}", problem), span,
         "the file is binary, or in an encoding other than UTF-8 and UTF-16");
}

}  // namespace kr::kube::yaml
