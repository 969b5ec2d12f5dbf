#include <random>

#include "fixture.hpp"
#include "support/program.hpp"
#include "support/seeds.hpp"

namespace kr::kube::testing {
namespace {

// Each secret has this twice, so that either part of one that is cut in two still shows.
constexpr const char* kMarker = "Zq7x";

// The budget blocks a drain, so that there is a finding with causes and remedies.
constexpr const char* kPlanted = R"(apiVersion: v1
kind: Secret
metadata:
  name: login
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"v1","kind":"Secret","stringData":{"password":"Zq7xZq7x"}}
data:
  token: Zq7xZq7x
stringData:
  password: "Zq7xZq7x"
  settings: |
    Zq7xZq7x
    user: Zq7xZq7x
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  url: postgres://app:Zq7xZq7x@db/app
  config.yaml: |
    apiVersion: kubelet.config.k8s.io/v1beta1
    kind: KubeletConfiguration
    maxPods: 50
    staticPodURLHeader:
      Authorization: [Zq7xZq7x]
binaryData: {key: Zq7xZq7x}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations:
    example.com/token: Zq7xZq7x
    kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"replicas":1,"env":[{"value":"Zq7xZq7x"}]}}'
spec:
  replicas: 1
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels:
        app: web
      annotations:
        example.com/token: Zq7xZq7x
    spec:
      initContainers:
        - {name: first, image: "setup:1", command: [login, Zq7xZq7x], env: [{name: A, value: Zq7xZq7x}]}
      containers:
        - name: web
          image: example.com/web:1
          args:
            - --password=Zq7xZq7x
            - Zq7xZq7x
          resources:
            requests:
              cpu: "250m"
          env:
            - name: PASSWORD
              value: 'Zq7xZq7x'
          imagePullPolicy: Always
          command:
            - sh
            - -c
            - |
              login Zq7xZq7x
          readinessProbe:
            httpGet:
              port: 80
              httpHeaders:
                - name: Authorization
                  value: Bearer Zq7xZq7x
          lifecycle:
            preStop:
              exec:
                command: [logout, Zq7xZq7x]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: web}
)";

constexpr const char* kPlantedAutoscaler = R"(---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cluster-autoscaler}
spec:
  selector:
    matchLabels: {app: scaler}
  template:
    metadata:
      labels: {app: scaler}
    spec:
      containers:
        - name: cluster-autoscaler
          image: example.com/cluster-autoscaler:v1.32.0
          env:
            - {name: TOKEN, value: Zq7xZq7x}
            - {name: FLAGS, value: "--Zq7xZq7x -Zq7xZq7x=Zq7xZq7x"}
          command:
            - sh
            - -c
            - login $(TOKEN) -pZq7xZq7x; ./cluster-autoscaler --token=$(TOKEN) --key Zq7xZq7x $(FLAGS)
)";

nlohmann::ordered_json json_of(const Field& field) {
  auto json = field.is_mapping() ? nlohmann::ordered_json::object() : nlohmann::ordered_json::array();
  if (field.type() == Field::Type::Integer) return field.integer().value();
  if (field.is_scalar()) return field.text();
  if (field.is_mapping()) {
    for (const Field& member : field.members()) json[member.key()] = json_of(member);
  } else {
    for (const Field& item : field.items()) json.push_back(json_of(item));
  }
  return json;
}

std::string as_list(const std::string& text, int indent) {
  nlohmann::ordered_json list{{"apiVersion", "v1"}, {"kind", "List"}};
  for (const Field& document : documents_in({"planted", text})) list["items"].push_back(json_of(document));
  return list.dump(indent);
}

// One slip of a hand, a template or a copy.
std::string damaged(std::string text, std::mt19937& random) {
  constexpr std::string_view kSyntax = "\"':,-[]{}|>#&*!%@ \t\n\\\x01";
  const size_t at = random() % text.size();
  const size_t mark = std::min(text.find_first_of(kSyntax, at), text.size() - 1);
  const size_t line = text.rfind('\n', at) + 1;
  const size_t end = std::min(text.find('\n', line), text.size() - 1);
  const char stray = kSyntax[random() % kSyntax.size()];
  const size_t columns = 2 * (1 + random() % 3);
  switch (random() % 11) {
    case 0: return text.substr(0, at);
    case 1: return text.substr(at);
    case 2: return text.erase(mark, 1);
    case 3: return text.replace(mark, 1, 1, stray);
    case 4: return text.insert(at, 1, stray);
    case 5: return text.insert(std::min(text.find(kMarker, at), text.size()), 1, stray);
    case 6: return text.erase(line, end + 1 - line);
    case 7: return text.insert(line, text.substr(line, end + 1 - line));
    case 8: return text.erase(end, 1);
    case 9: return text.insert(line, columns, ' ');
    default: return text.erase(line, std::min(columns, text.find_first_not_of(' ', line) - line));
  }
}

void gather_text(const Data& data, std::string& text) {
  if (const auto* word = std::get_if<std::string>(&data.value)) text += *word + '\n';
  if (const auto* origin = std::get_if<Origin>(&data.value)) text += origin->kind + origin->name + origin->name_space;
  if (const auto* list = std::get_if<Data::List>(&data.value)) {
    for (const Data& element : *list) gather_text(element, text);
  }
  if (const auto* record = std::get_if<Data::Record>(&data.value)) {
    for (const Data::Field& field : *record) {
      // A slip can make a valid label of an annotation. Labels are only ever compared, as a test below shows.
      if (field.name != "labels") gather_text(field.data, text);
    }
  }
}

// The error; or else the loader's remarks, and the tables from which reports and traces take their words.
std::string all_that_may_be_said(const std::string& file, const Files& files, size_t& accepted) {
  try {
    const Subject subject = load({.targets = {file}}, files).at(0);
    std::string text;
    for (const Strings& lines : {subject.assumptions, subject.ignored, subject.warnings, subject.limits}) {
      for (const std::string& line : lines) text += line + '\n';
    }
    for (const auto& [name, setting] : subject.settings) text += setting.text + '\n';
    for (const auto& [name, data] : inputs_of(subject)) gather_text(data, text);
    ++accepted;
    return text;
  } catch (const InputError& error) {
    return error.what();
  }
}

std::string line_with_marker(const std::string& text) {
  const size_t at = text.find(kMarker);
  if (at == std::string::npos) return {};
  const size_t start = text.rfind('\n', at) + 1;
  return text.substr(start, text.find('\n', at) - start);
}

}  // namespace

TEST_CASE("No secret is shown, however a file is damaged", "[kube][secrets]") {
  const std::string yaml = std::string(kPlanted) + kPlantedAutoscaler;
  const std::string whole = GENERATE_COPY(as<std::string>(), yaml, as_list(yaml, -1), as_list(yaml, 2));
  const std::uint32_t count = support::model_count(400);
  const Files files;
  Folder folder;
  size_t accepted = 0;
  for (std::uint32_t seed = support::first_seed(); seed < support::first_seed() + count; ++seed) {
    std::mt19937 random(seed);
    const std::string file = folder.write("input.yaml", damaged(whole, random));
    CAPTURE(seed, whole.substr(0, 12));
    CHECK_THAT(line_with_marker(all_that_may_be_said(file, files, accepted)), Catch::Equals(""));
  }
  CHECK(accepted > count / 10);
  CHECK(accepted < count - count / 10);
}

TEST_CASE("An error near a secret still says where, and what is wrong", "[kube][secrets]") {
  const auto [container, error] = GENERATE(table<std::string, std::string>({
      {"Zq7xZq7x", "5:16: error[wrong-type]: spec.containers[0] must be a mapping, not text"},
      {"{name: a, image: *Zq7xZq7x}", "5:33: error[unknown-anchor]: this alias names no anchor"},
      {"{name: a, image: \"a, args: [Zq7xZq7x\"}", "5:33: error[bad-value]: spec.containers[0].image cannot be this"},
      {"{name: a, image: a, args: [Zq7xZq7x], imagePullPolicy: Allways}", "imagePullPolicy cannot be 'Allways'"},
  }));
  const std::string message =
      render(text_refusal("apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers: [" + container + "]"));
  CHECK_THAT(message, Catch::Contains(error) && !Catch::Contains(kMarker));
}

TEST_CASE("A field shows neither a secret's value nor a key that may be part of one", "[kube][secrets]") {
  const Field root =
      documents_in({"input", "{kind: Secret, data: {Zq7x: 5}, env: [{value: 5, Zq7x: 1}], a Zq7x: 1}"})[0];
  CHECK(root["data"].members().at(0).path() == "data.(hidden)");
  CHECK(root.members().at(3).path() == "(hidden)");
  const std::vector<Field> variable = root["env"].items().at(0).members();
  CHECK(variable.at(1).path() == "env[0].(hidden)");
  CHECK(refusal_of([&] { variable.at(0).fail("bad-value", "cannot be '5'", "try \"5\""); }).hint.empty());
  CHECK(refusal_of([&] { variable.at(0).fail("bad-value", "cannot be '5'"); }).message ==
        "env[0].value cannot be a number");
}

TEST_CASE("No secret is in any report or trace, even one that a lost line has made a label", "[kube][secrets]") {
  using support::operator+;
  Folder folder;
  std::string planted = kPlanted;
  const std::string heading = "      annotations:\n";
  if (GENERATE(false, true)) planted.erase(planted.rfind(heading), heading.size());
  const std::string file = folder.write("input.yaml", planted);
  const std::string scaled = folder.write("scaled.yaml", planted + kPlantedAutoscaler);
  const auto expect_none = [](const Strings& words, int status) {
    const support::Outcome outcome = support::run(words);
    CAPTURE(words, outcome.err);
    CHECK(outcome.status == status);
    CHECK_THAT(line_with_marker(outcome.out + outcome.err), Catch::Equals(""));
  };
  const Strings drain = support::split("--event drain:any --property drain_completes");
  expect_none(Strings{"check", file, "--trace-dir", folder.path("traces")} + drain, 1);
  for (const char* format : {"text", "json", "junit", "sarif", "markdown", "html"}) {
    expect_none(Strings{"check", file, "--format", format} + drain, 1);
    expect_none({"check", scaled, "--format", format, "--max-states", "1"}, 3);
  }
  expect_none({"diff", file, scaled, "--format", "json", "--max-states", "1"}, 3);
  const std::string trace = folder.path("traces/drain_completes.json");
  CHECK(line_with_marker(support::read_file(trace)).empty());
  expect_none({"replay", trace}, 1);
  for (const char* format : {"text", "markdown", "mermaid", "svg", "html", "itf"}) {
    expect_none({"render", trace, "--format", format}, 0);
  }
}

TEST_CASE("No secret is shown of a damaged history", "[kube][secrets]") {
  Folder folder;
  const std::string history = folder.write(
      "pods.json", GENERATE(R"({"type": "ADDED", "object": {"env": [{"value": "Zq7xZq7x\q"}]}})",
                            R"({"type": "ADDED", "object": {"env": [{"value": "Zq7xZq7x)", R"({"value": "Zq7xZq7x"})"));
  CHECK_THAT(support::refusal_of({"conform", folder.write("input.yaml", kPlanted), "--history", history}),
             Catch::Contains("pods.json:1:") && !Catch::Contains(kMarker));
}

}  // namespace kr::kube::testing
