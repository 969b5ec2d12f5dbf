#include "kube/yaml/yaml.hpp"

#include "fixture.hpp"
#include "kube/objects/quantity.hpp"
#include "kube/yaml/field.hpp"

namespace kr::kube::testing {
namespace {

std::vector<yaml::ValuePtr> parse(const std::string& text) {
  return yaml::parse(std::make_shared<SourceFile>(SourceFile{"input.yaml", text}));
}

Field document(const std::string& text) { return Field(parse(text).at(0)); }

std::string error_in(const std::string& text) {
  const Diagnostic error = refusal_of([&] { parse(text); });
  return fmt::format("{}:{} {}", error.span.line, error.span.column, error.code);
}

std::string repeated(const std::string& text, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) result += text;
  return result;
}

}  // namespace

TEST_CASE("YAML: empty documents are skipped, and positions are kept", "[kube]") {
  const auto documents = parse("# comment\n---\n---\na:\n  b: text\n---\nnull\n---\n{\"c\":[1,null]}");
  REQUIRE(documents.size() == 2);
  const Field inner = Field(documents[0])["a"]["b"];
  CHECK(inner.path() == "a.b");
  CHECK(inner.span().line == 5);
  CHECK(inner.span().column == 6);
  const std::vector<Field> items = Field(documents[1])["c"].items();
  CHECK(items.at(0).integer() == 1);
  CHECK_FALSE(items.at(1));
}

TEST_CASE("YAML: byte order marks, CRLF and UTF-16 are read", "[kube]") {
  using namespace std::string_literals;
  CHECK(document("\xEF\xBB\xBFk: v\r\nl: w\r\n")["l"].text() == "w");
  CHECK(document("\xFF\xFEk\0:\0 \0v\0"s)["k"].text() == "v");
  CHECK(document("\xFE\xFF\0k\0:\0 \0v"s)["k"].text() == "v");
}

TEST_CASE("YAML: own keys beat merged ones, and earlier merges beat later", "[kube]") {
  const Field merged = document("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3, '<<': 4}")["c"];
  CHECK(merged["x"].integer() == 3);
  CHECK(merged["y"].integer() == 1);
  CHECK(merged["z"].integer() == 2);
  CHECK(merged["<<"].integer() == 4);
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
  CHECK(error_in("a: 1\nb: 2\na: 3\n") == "3:1 duplicate-key");
  CHECK(error_in("a: 1\n b: 2\n") == "2:3 yaml-syntax");
  CHECK(error_in("a: 1\nb: \x01\n") == "2:4 not-text");
  CHECK(error_in("a: &x 1\n---\nb: *x\n") == "3:4 unknown-anchor");
  CHECK(error_in("a: &x [*x]\n") == "1:8 unknown-anchor");
  CHECK(error_in("a: {<<: 1}\n") == "1:9 wrong-type");
  CHECK(error_in("[a]: 1\n") == "1:1 wrong-type");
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
