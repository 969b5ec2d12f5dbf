#include "editor/diagnosis.hpp"

#include "base/text.hpp"
#include "driver/exact/exact.hpp"
#include "editor/index.hpp"
#include "editor/mending.hpp"
#include "editor/text.hpp"
#include "language/operators/templates.hpp"

namespace kr::editor {
namespace {

// Some of the library's files have inputs that a command supplies, and not the loader. Their first values will do.
void add_missing_inputs(kube::Subject& subject, const syntax::Program& program) {
  const Inputs given = inputs_of(subject);
  for (const syntax::File& file : program.files) {
    for (const syntax::Declaration& declaration : file.declarations) {
      if (declaration.kind == syntax::Declaration::Kind::Input && !given.contains(declaration.name.text))
        subject.more_inputs.try_emplace(declaration.name.text);
    }
  }
}

std::optional<Diagnostic> first_error(const kube::Request& request, const std::vector<Path>& of_library,
                                      const Files& files) {
  try {
    kube::Subject subject = kube::load(request, files).front();
    subject.models.insert(subject.models.end(), of_library.begin(), of_library.end());
    driver::Programs programs(files);
    if (!of_library.empty()) add_missing_inputs(subject, programs.of(subject));
    driver::compile_whole(programs, subject);
    return {};
  } catch (const InputError& error) {
    return error.diagnostic();
  }
}

bool is_in_a_model(const Diagnostic& error) { return error.span.file && error.span.file->name.ends_with(".kr"); }

std::string name_at(const Span& span) {
  const Text text(span.file->text);
  return std::string(text.spelling(text.tokens_before({span.line, span.column})));
}

// Types have sizes, and those of the library's come from the cluster, as do its constants and objects' names.
bool may_depend_on_the_cluster(const Diagnostic& error, const Company& company) {
  const auto says = [&](std::string_view words) { return error.message.find(words) != std::string::npos; };
  if (!is_in_a_model(error)) return true;
  if (error.code == "unknown-name") return company.has_operators && name_at(error.span).starts_with('"');
  if (error.code != "type")
    return is_one_of(error.code, {"too-large", "bad-constant", "bad-start", "nothing-to-check", "unknown-object"});
  const bool has_two_arrays = std::ranges::count(error.message, '[') > 1;
  return has_two_arrays || says(" element, not ") || says(" elements, not ") || says(" is empty") || says(" room ");
}

Diagnosis diagnose_in(const Company& company, const View& view) {
  if (company.scenario) {
    kube::Request request{.targets = {company.scenario->string()}};
    if (!company.variant.empty()) request.variant = company.variant;
    const std::optional<Diagnostic> error = first_error(request, {}, view.files);
    if (!error || (is_in_a_model(*error) && !is_one_of(error->code, {"too-large", "missing-input"})))
      return {company, error};
  }
  Files files = view.files;
  kube::Request request{.expects_model = company.has_library};
  if (company.has_library && !company.has_operators) {
    const Path sample{"/sample/cluster.yaml"};
    files.substitute(sample, assets().at("cluster.yaml"));
    request.targets.push_back(sample.name);
  }
  std::vector<Path> of_library;
  for (const Path& model : company.models)
    model.in_library ? of_library.push_back(model) : request.targets.push_back(model.name);
  const std::optional<Diagnostic> error = first_error(request, of_library, files);
  return {company, error, !(error && company.has_library && may_depend_on_the_cluster(*error, company))};
}

bool is_a_template(const Path& path) { return path.in_library && path.name.string().starts_with("models/operators/"); }

// With each blank standing for its own name, so that every part of it is parsed.
void parse_template(const std::shared_ptr<const SourceFile>& source) {
  const Text text(source->text);
  operators::Lists lists;
  for (size_t each = 0; each < text.tokens().size(); ++each) {
    if (text.spelling(each) != "each") continue;
    operators::Row row;
    size_t at = each;
    for (; at == each || text.spelling(at) == ","; at += 2) std::erase(row.emplace_back(text.spelling(at + 1)), '$');
    std::vector<operators::Row>& rows = lists[std::string(text.spelling(at + 1))];
    if (std::ranges::count(rows, row) == 0) rows.push_back(row);
  }
  operators::fill_in(source, lists);
}

}  // namespace

Diagnosis diagnose(const View& view) {
  const Company usual = usual_company(view);
  try {
    if (is_a_template(view.path)) {
      parse_template(view.files.read(view.path));
      return {usual};
    }
    // Its own syntax comes before whatever else is wrong.
    parsed(view.files.load(view.path));
  } catch (const InputError& error) {
    return {.company = usual, .error = error.diagnostic(), .parses = false};
  }
  Diagnosis diagnosis = diagnose_in(usual, view);
  if (!diagnosis.error || diagnosis.error->code != "unknown-name" || !is_in_a_model(*diagnosis.error)) return diagnosis;
  const std::string name = name_at(diagnosis.error->span);
  for (const Company& wider : wider_companies(view, usual, name)) {
    if (!Index(view, wider).declares(name)) continue;
    diagnosis = diagnose_in(wider, view);
    if (!diagnosis.error || diagnosis.error->code != "unknown-name") break;
  }
  return diagnosis;
}

}  // namespace kr::editor
