#include "kube/yaml/yaml.hpp"

#include "base/text.hpp"
#include "fixture.hpp"
#include "kube/objects/quantity.hpp"
#include "kube/yaml/field.hpp"

namespace kr::kube::testing {
namespace {

std::vector<Field> parse(const std::string& text) { return documents_in({"input.yaml", text}); }

Field document(const std::string& text) { return parse(text).at(0); }

std::string error_in(const std::string& text) {
  const Diagnostic error = refusal_of([&] { parse(text); });
  return fmt::format("{}:{} {}", error.span.line, error.span.column, error.code);
}

std::string repeated(const std::string& text, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) result += text;
  return result;
}

// Without escapes.
std::string as_json(const Field& field) {
  Strings parts;
  switch (field.type()) {
    case Field::Type::Mapping:
      for (const Field& member : field.members()) parts.push_back('"' + member.key() + "\":" + as_json(member));
      return "{" + join(parts, ",") + "}";
    case Field::Type::List:
      for (const Field& item : field.items()) parts.push_back(as_json(item));
      return "[" + join(parts, ",") + "]";
    case Field::Type::Text: return '"' + field.text() + '"';
    case Field::Type::Boolean: return field.boolean() ? "true" : "false";
    default: return field.text("null");
  }
}

}  // namespace

TEST_CASE("YAML: empty documents are skipped, and positions are kept", "[kube]") {
  const auto documents = parse("# comment\n---\n---\na:\n  b: text\n---\nnull\n---\n{\"c\":[1,null]}");
  REQUIRE(documents.size() == 2);
  const Field inner = documents[0]["a"]["b"];
  CHECK(inner.path() == "a.b");
  CHECK(inner.span().line == 5);
  CHECK(inner.span().column == 6);
  const std::vector<Field> items = documents[1]["c"].items();
  CHECK(items.at(0).integer() == 1);
  CHECK_FALSE(items.at(1));
}

TEST_CASE("YAML: byte order marks, CRLF and UTF-16 are read", "[kube]") {
  using namespace std::string_literals;
  CHECK(document("\xEF\xBB\xBFk: v\r\nl: w\r\n")["l"].text() == "w");
  CHECK(document("\xFF\xFEk\0:\0 \0v\0"s)["k"].text() == "v");
  CHECK(document("\xFE\xFF\0k\0:\0 \0v"s)["k"].text() == "v");
}

TEST_CASE("YAML: a byte that is not UTF-8 is replaced, as by kubectl", "[kube]") {
  CHECK(document("# caf\xE9\nk: caf\xE9")["k"].text() == "caf\uFFFD");
}

// What each should be is what kubectl 1.33 printed for it, less the nulls that `apply` drops.
TEST_CASE("YAML: a manifest means what kubectl sends for it", "[kube]") {
  const auto [text, sent] = GENERATE(table<std::string, std::string>({
      {"{a: 1, b: 2, a: 3}", R"({"a":3,"b":2})"},
      {"{a: {b: 1}, a: {c: 1}, d: 1, d: null}", R"({"a":{"c":1}})"},
      {R"({"a": {"b": 1}, "a": {"c": 1}, "<<": {"d": 1}})", R"({"a":{"c":1},"<<":{"d":1}})"},
      {"{z: 0, <<: [{x: 1, w: 1}, {w: 2, z: 2}], x: 3}", R"({"z":2,"w":1,"x":3})"},
      {"{<<: {x: 1, w: 1}, <<: {w: 2}, '<<': 4}", R"({"x":1,"w":2,"<<":4})"},
      {"{a: &a {x: null}, b: {x: 1, <<: *a}, c: [null]}", R"({"a":{},"b":{},"c":[null]})"},
      {"{on: 1, n: 2, 010: 3, 1.10: 4, 1e3: 5, 'y': 6, 1e6: 7, 0.123456789: 8}",
       R"({"true":1,"false":2,"8":3,"1.1":4,"1000":5,"y":6,"1e+06":7,"0.12345679":8})"},
      {"[010, 08, 1_0, 1_0.5, 0x_1F, -0x10, +0o7, -0b11, 1E3, 1., 0X1f, 1e-400, -_1]",
       "[8,8,10,10.5,31,-16,7,-3,1000,1,31,0,-1]"},
      {"[1:30, 2001-01-01, 1e400, 0x1p3, yEs, _1, ._5, =, Off, Y]",
       R"(["1:30","2001-01-01","1e400","0x1p3","yEs","_1","._5","=",false,true])"},
      {"[!!str 1, !!int '1', !!float '1', !own 1, ! 1, !!bool 'yes', !!binary aGk=, !!null '']",
       R"(["1",1,1,"1","1",true,"hi",null])"},
      {"{\t\"a\":\t"
       R"(["\ud83d\ude00", "\ud83d x", "\ude00", "\\ud83d", "\/", 1.0, 1e3]})",
       "{\"a\":[\"\U0001F600\",\"\uFFFD x\",\"\uFFFD\",\"\\ud83d\",\"/\",1,1000]}"},
      {R"({"a": [1,],})", R"({"a":[1]})"},
  }));
  CHECK(as_json(document(text)) == sent);
}

TEST_CASE("YAML: in a scenario, own keys beat merged ones, and keys and numbers stay as written", "[kube]") {
  const Field root = document(
      "apiVersion: kuberace/v1\na: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 1.0, <<: [*a, *b], '<<': 4, n: ~}");
  CHECK(as_json(root["c"]) == R"({"x":1.0,"<<":4,"n":null,"y":1,"z":2})");
}

TEST_CASE("YAML: streams, and files that are joined, keep every object", "[kube]") {
  const std::string mark = "\xEF\xBB\xBF";
  const std::string helm = "Pulled: example.com/charts/web:1.0.0\nDigest: sha256:0123abcd\n";
  const std::string text = GENERATE_COPY(
      std::string(R"({"kind":"A"}{"kind":"B"})"), mark + "{\"kind\":\"A\"}" + mark + "{\"kind\":\"B\"}\r\n",
      "{\"kind\":\"A\"}\n---\n{\"kind\":\"B\"}", "{\"kind\":\"A\"}\nkind: B", "kind: A\n...\n--- # next\nkind: B",
      mark + "kind: A\n" + mark + "---\nkind: B", "kind: A\n---\n" + mark + "kind: B",
      helm + "---\nkind: A\n" + helm + "---\nkind: B", helm + "kind: A\n---\nkind: B");
  CAPTURE(text);
  const std::vector<Field> documents = parse(text);
  REQUIRE(documents.size() == 2);
  CHECK(as_json(documents[0]) + as_json(documents[1]) == R"({"kind":"A"}{"kind":"B"})");
}

TEST_CASE("YAML: where kubectl would lose an object, the file is refused", "[kube]") {
  const std::string first = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n";
  const std::string second = "apiVersion: v1\nkind: Pod\nmetadata: {name: b}\n";
  CHECK(error_in(first + second) == "4:1 duplicate-key");
  CHECK(error_in(first + "\xEF\xBB\xBF" + second) == "4:1 duplicate-key");
  CHECK(error_in(first + "note: x---\n" + second) == "5:1 duplicate-key");
  CHECK(error_in(first + "# end" + second) == "5:1 duplicate-key");
  CHECK(error_in("kind: List\nitems: []\nkind: List\nitems: []\n") == "3:1 duplicate-key");
  CHECK(error_in("kind: List\nitems:\n- kind: A\n  kind: B\n") == "4:3 duplicate-key");
  CHECK_THAT(error_in(first + "...\n" + second), Catch::EndsWith("yaml-syntax"));
  CHECK_THAT(error_in("kind: A\r---\rkind: B\r"), Catch::EndsWith("yaml-syntax"));
  CHECK(text_refusal(job("a") + pod("b", "", "items: [],")).code == "unknown-key");
  CHECK(document("apiVersion: v0\n" + first)["apiVersion"].text() == "v1");
}

TEST_CASE("JSON: each value has its line and its column in characters", "[kube]") {
  const Field root = parse("{}\n  {\"\u00e9\": [1, 2.5,\r\n\t{\"b\":true}]}").at(1);
  const auto at = [](const Span& span) { return fmt::format("{}:{}", span.line, span.column); };
  const std::vector<Field> items = root["\u00e9"].items();
  CHECK(at(root.span()) == "2:3");
  CHECK(at(items.at(0).span()) == "2:10");
  CHECK(at(items.at(1).span()) == "2:13");
  CHECK(at(items.at(2)["b"].key_span()) == "3:3");
  CHECK(at(items.at(2)["b"].span()) == "3:7");
}

TEST_CASE("YAML: managedFields are not kept, but for what an alias needs", "[kube]") {
  CHECK(as_json(document(R"({"metadata": {"managedFields": [{"a": {}}], "b": 1}, "managedFields": [2]})")) ==
        R"({"metadata":{"b":1},"managedFields":[2]})");
  CHECK(as_json(document("metadata: {managedFields: [{a: &a {b: [1]}, c: &c 2}]}\nd: [*a, *c]")) ==
        R"({"metadata":{},"d":[{"b":[1]},2]})");
}

TEST_CASE("YAML: scalars have the types that Kubernetes gives them", "[kube]") {
  const Field root = document("{a: yes, b: 'true', c: 010, d: '3', e: 1.20, f: 'null', g: ~, h: !!str 4}");
  CHECK(root["a"].boolean());
  CHECK(root["c"].integer() == 8);
  CHECK(root["e"].text() == "1.20");
  CHECK(root["f"].text() == "null");
  CHECK_FALSE(root["g"]["below"]);
  CHECK(refusal_of([&] { return root["b"].boolean(); }).code == "wrong-type");
  CHECK(refusal_of([&] { return root["d"].integer(); }).message == "d must be a whole number, not the text '3'");
  CHECK(refusal_of([&] { return root["h"].integer(); }).code == "wrong-type");
  CHECK(refusal_of([&] { return root["a"].items(); }).code == "wrong-type");
}

TEST_CASE("YAML: a whole number may be written in any way that kubectl takes", "[kube]") {
  for (const char* text : {"10", "10.0", "1e1", "+10", "1_0", "0xA", "012", "0o12", "0b1010", "10."}) {
    CHECK(document(fmt::format("a: {}", text))["a"].integer() == 10);
  }
  for (const char* text : {"1.5", "'1.0'", ".inf", "inf", "nan", "1e30", "1.0.0", "_1", "true", "[1]"}) {
    CAPTURE(text);
    CHECK(refusal_of([&] { return document(fmt::format("a: {}", text))["a"].integer(); }).code == "wrong-type");
  }
}

TEST_CASE("YAML: bad input is refused with its place and cause", "[kube]") {
  CHECK(error_in("apiVersion: kuberace/v1\na: 2\na: 3\n") == "3:1 duplicate-key");
  CHECK(error_in("kind: K\na: .inf\n") == "2:4 wrong-type");
  CHECK(error_in("kind: K\n~: 1\n") == "2:1 wrong-type");
  CHECK(error_in("a: !!int b\n") == "1:4 wrong-type");
  CHECK(error_in("a: !!binary '?!'\n") == "1:4 wrong-type");
  CHECK(error_in("{\"a\": 1}\n{\"\u00e9\": \"x\" \"b\": 2}") == "2:11 json-syntax");
  CHECK(error_in("{\"a\": 1,\n \"b\": \"cut") == "2:7 json-syntax");
  CHECK(error_in("{\"a\": 1}\n---\na: 1\n b: 2\n") == "4:3 yaml-syntax");
  CHECK(error_in("\xFF\xFEk") == "0:0 not-text");
  CHECK(error_in("a: 1\n b: 2\n") == "2:3 yaml-syntax");
  CHECK(error_in("a: 1\nb: \x01\n") == "2:4 not-text");
  CHECK(error_in("a: &x 1\n---\nb: *x\n") == "3:4 unknown-anchor");
  CHECK(error_in("a: &x [*x]\n") == "1:8 unknown-anchor");
  CHECK(error_in("a: {<<: 1}\n") == "1:9 wrong-type");
  CHECK(error_in("[a]: 1\n") == "1:1 wrong-type");
}

TEST_CASE("YAML: a syntax error names what is hard to see", "[kube]") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"a:\n\tb: 1\n", "not tabs"},
      {"```yaml\na: 1\n```\n", "Markdown fence"},
      {"a:\u00A01\nb: 2\n", "no-break space"},
      {"a: 1\nb:\u00A02\nc: 3\n", "no-break space"},
      {"// note\n{\"a\": 1}\n", "no comments"},
      {"a: 1\n<<<<<<< HEAD\nb: 2\n", "merge conflict"},
  }));
  CHECK_THAT(refusal_of([written = text] { parse(written); }).hint, Catch::Contains(cause));
}

TEST_CASE("YAML: unrendered templates are recognised, and braces in text are not", "[kube]") {
  const std::string text = GENERATE("a: {{ .Values.a }}\n", "{{- if .Values.on }}\na: 1\n{{- end }}\n",
                                    "a:\n  b: 1\n  {{- include \"labels\" . | nindent 2 }}\n", "a: {{ .A }}-b\n");
  CHECK_THAT(error_in(text), Catch::EndsWith("unrendered-template"));
  CHECK(text_refusal(job("'{{ .Release.Name }}'")).code == "unrendered-template");
  CHECK(text_refusal(job("etl", "", requesting("cpu: '{{ .Values.cpu }}'"))).code == "unrendered-template");
  CHECK(text_refusal(pod("p", "containers: [{image: 'app:{{ .Values.tag }}'}],")).code == "unrendered-template");
  CHECK(text_refusal(pod("p, labels: {app: '{{ .Chart.Name }}'}")).code == "unrendered-template");
  CHECK(load_text(job("etl, annotations: {alert: '{{ $value }}'}")).ignored.empty());
}

TEST_CASE("YAML: nesting and alias expansion are limited", "[kube]") {
  const auto nested = [](size_t depth, const std::string& inside = {}) {
    return repeated("[", depth) + inside + repeated("]", depth);
  };
  CHECK(parse(nested(yaml::kDeepestNesting)).size() == 1);
  CHECK(error_in(nested(100'000)) == "1:201 too-deep");
  CHECK(error_in("{\"a\":" + nested(100'000)) == "1:205 too-deep");
  CHECK_THAT(error_in("a: &a " + nested(150) + "\nb: " + nested(150, "*a")), Catch::EndsWith("too-deep"));

  std::string doubling = "k0: &k0 x\n";
  for (int i = 1; i < 70; ++i) doubling += fmt::format("k{0}: &k{0} [*k{1}, *k{1}]\n", i, i - 1);
  CHECK_THAT(error_in(doubling), Catch::EndsWith("too-large"));
  CHECK_THAT(error_in("a: &a " + std::string(100'000, 'x') + "\nb: [" + repeated("*a,", 1000) + "]"),
             Catch::EndsWith("too-large"));
}

TEST_CASE("Quantities are exact, and round up", "[kube]") {
  CHECK(parse_byte_size("512Mi") == 536'870'912);
  CHECK(parse_byte_size("1.5Gi") == 1'610'612'736);
  CHECK(parse_byte_size("70000000Ki") == 71'680'000'000);
  CHECK(parse_byte_size("2G") == 2'000'000'000);
  CHECK(parse_byte_size("1E") == 1'000'000'000'000'000'000);
  CHECK(parse_byte_size("12e3") == 12'000);
  CHECK(parse_byte_size("1001m") == 2);
  CHECK(parse_quantity(".25", 3) == 250);
  CHECK(parse_quantity("1n", 3) == 1);
  CHECK(parse_quantity("0.07", 2) == 7);
  for (const char* bad : {"", ".", "Mi", "1MB", "1K", "1.2.3", "-1", "1 Gi", "8Ei", "1e", "1e999"}) {
    CAPTURE(bad);
    CHECK_FALSE(parse_byte_size(bad));
  }
}

}  // namespace kr::kube::testing
