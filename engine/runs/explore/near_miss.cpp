#include "runs/explore/near_miss.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <regex>

#include "base/text.hpp"
#include "runs/explore/kinds.hpp"
#include "runs/explore/spelling.hpp"
#include "runs/explore/vocabulary.hpp"

namespace kr::explore {
namespace {

// Matching takes stack for each letter, and nobody types more than this.
constexpr size_t kLongestRespelt = 1000;

// In order. OPERAND is a path, a number or a set.
constexpr auto kRespellings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {R"(==?>|->)", " implies "},
    {R"(~>|\bleads to\b)", " leadsto "},
    {R"(\b(and|AND)\b)", "&&"},
    {R"(\b(or|OR)\b)", "||"},
    {R"(<none>|\b(nil|null|None|NULL)\b)", "none"},
    {R"(!==|<>|\bis not\b)", "!="},
    {R"(===|\bis\b)", "=="},
    {R"(([^=!<>])=(?!=))", "$1=="},
    {R"(\bTrue\b)", "true"},
    {R"(\bFalse\b)", "false"},
    {R"(\bin\s*[\[(]([^\])]*)[\])])", "in {$1}"},
    {R"((OPERAND) not in (OPERAND))", "!($1 in $2)"},
    {R"(\bnot\s+(OPERAND\s*(?:[=!<>]=|[<>]|\bin\b)\s*OPERAND))", "!($1)"},
    {R"(\bnot\b\s*)", "!"},
    {R"(\bhas\((OPERAND)\))", "($1 != none)"},
    {R"(\.(size|length)\b(\(\))?)", ".len()"},
    {R"(\.taints\s*([=!]=)\s*(\[\s*\]|\{\s*\}|none\b))", ".taints.len() $1 0"},
    {R"((OPERAND\.taints\[[^\]]*\])\s*==\s*("\d+"|\w+))", "$2 in $1"},
    {R"((OPERAND\.taints\[[^\]]*\])\s*!=\s*("\d+"|\w+))", "!($2 in $1)"},
    {R"(\bif\s+([^{}]*?)\s+then\b)", "$1 implies "},
    {R"(^always\s+(?!eventually\b))", ""},
    {R"(^never\s+(.*))", "!($1)"},
    {R"(!\s*([\w./-]+\.(?:deletionTimestamp|nodeName))(?=\s*(?:$|[)}&|]|implies|leadsto)))", "$1 == none"},
    {R"(((?:^|[({&|]|implies|leadsto)\s*[\w./-]+\.(?:deletionTimestamp|nodeName))(?=\s*(?:$|[}&|]|implies|leadsto)))",
     "$1 != none"},
    {R"(\[\?\(@\.type\s*==\s*("\d+")\)\])", "[$1]"},
    {R"(\bconditions\[([A-Z]\w*)\])", "conditions.$1"},
    {R"((\bconditions(?:\.\w+|\["\d+"\]))\.status\b)", "$1"},
    {R"(\b(?:for all|for each|for every|foreach|all|every)\s+(?=\w+\s*(:|in\b)))", "forall "},
    {R"(\b(?:there exists|any|some)\s+(?=\w+\s*(:|in\b)))", "exists "},
    {R"(([\[,]\s*)[\w./-]+: (?=[^\]\[{}]*\](?!\s*\{)))", "$1"},
    {R"(  +)", " "},
});

class Respeller {
 public:
  Respeller(const Design& design, std::string text)
      : fields_(design.fields()), kinds_(kinds_in(fields_)), text_(std::move(text)) {}

  std::string run(const std::string& quantifier) {
    set_strings_aside();
    for (const auto& [pattern, replacement] : kRespellings) {
      const std::string full = std::regex_replace(std::string(pattern), std::regex("OPERAND"),
                                                  R"((?:\{[^}]*\}|(?:[\w."/-]|\[[^\]]*\]|\([^()]*\))+))");
      text_ = std::regex_replace(text_, std::regex(full), std::string(replacement));
    }
    quote_names();
    respell_objects();
    index_actors();
    respell_macros();
    respell_binders();
    respell_lists();
    if (!quantifier.empty()) bind_free_variables(quantifier);
    replace(R"re("(\d+)")re", [&](const std::smatch& found) { return strings_.at(std::stoul(found[1])); });
    return text_;
  }

 private:
  void replace(const std::string& pattern, const std::function<std::string(const std::smatch&)>& by) {
    const std::regex expression(pattern);
    std::string result;
    auto rest = text_.cbegin();
    for (std::sregex_iterator found(text_.begin(), text_.end(), expression), end; found != end; ++found) {
      result += std::string(rest, (*found)[0].first) + by(*found);
      rest = (*found)[0].second;
    }
    text_ = result + std::string(rest, text_.cend());
  }

  std::string aside(std::string literal) {
    strings_.push_back(std::move(literal));
    return fmt::format("\"{}\"", strings_.size() - 1);
  }

  // Each becomes its number in quotes, so that nothing in it is taken for a word.
  void set_strings_aside() {
    replace(R"re("(?:[^"\\]|\\.)*"?|'([^']*)')re", [&](const std::smatch& found) {
      return aside(found[1].matched ? string_literal(found.str(1)) : found.str());
    });
  }

  // Where the bracket that is open at `at` closes, or else the end.
  [[nodiscard]] size_t closer(size_t at) const {
    for (int depth = 0; at < text_.size(); ++at) {
      if (std::string_view("([{").find(text_[at]) != std::string_view::npos) ++depth;
      if (std::string_view(")]}").find(text_[at]) != std::string_view::npos && --depth < 0) break;
    }
    return at;
  }

  // The prompt's tables show text without quotes.
  void quote_names() {
    const auto quoted = [&](const std::smatch& found) { return found.str(1) + aside(string_literal(found.str(2))); };
    replace(R"re(\b((?:labels|taints)\[)([\w./-]+)(?=\]))re", quoted);
    replace(R"re(((?:\.(?:name|namespace|labels\.\w+|labels\["\d+"\])|(?:ownerReferences|workloads\[[^\]]*\]))re"
            R"re((?:\[0\])?\.kind)\s*[=!]=\s*)(?!none\b)([\w-]+)(?![\w.(\[/-]))re",
            quoted);
  }

  // pod[web-0].status; and pod/web-0 and deploy/web, as `get` prints them.
  void respell_objects() {
    replace(R"re(\b(\w+)\[(?:([\w./-]+)|"(\d+)")\])re", [&](const std::smatch& found) {
      const Kind* kind = find_kind(kinds_, found[1]);
      if (kind == nullptr || field_length(fields_, kind->sort, found.suffix().str()) == 0) return found.str();
      return found[2].matched ? found.str(2) : boost::erase_all_copy(strings_.at(std::stoul(found[3])), "\"");
    });
    replace(R"((^|[^\w./-])([A-Za-z]+)/(?=[a-z]))", [&](const std::smatch& found) {
      const Kind* kind = find_kind(kinds_, found[2]);
      return kind == nullptr ? found.str() : found.str(1) + (kind->has_members() ? "" : kind->type + '/');
    });
  }

  // kubelet.pod_cache[node-a][web-0], as the state is stored.
  void index_actors() {
    replace(R"(\b(\w+)(\.\w+)(\[[^\]]*\]))", [&](const std::smatch& found) {
      const syntax::Entity* actor = fields_.sorts.find(found[1], {});
      const bool is_indexed = actor != nullptr && actor->is_actor() && actor->declaration->indices.size() == 1;
      return is_indexed ? found.str(1) + found.str(3) + found.str(2) : found.str();
    });
  }

  // Puts the heading in place of a match that opens a parenthesis, and braces round the rest of what is in that.
  bool brace(const std::smatch& found, const std::string& heading) {
    const auto [start, length] = std::pair(found.position(), found.length());
    const size_t end = closer(start + length);
    if (end == text_.size()) return false;
    const std::string_view counts = ").len()";
    text_.replace(end, text_.compare(end, counts.size(), counts) == 0 ? counts.size() : 1, " }");
    text_.replace(start, length, heading + " { ");
    return true;
  }

  // exists t in n.spec.taints { c }, for a list that has the field `at`.
  void respell_lists() {
    const std::regex over_list(R"(\b(forall|exists|count) (\w+) in ([\w./-]+)\s*\{)");
    for (std::smatch found; std::regex_search(text_, found, over_list);) {
      const std::string at = found.str(3) + ".at";
      const auto field = std::ranges::find_if(
          fields_.all(), [&](const syntax::Field& each) { return each.takes_key() && at.ends_with('.' + each.path); });
      const size_t start = found.position() + found.length();
      if (field == fields_.all().end()) return;
      const std::string entry = fmt::format("{}[{}]", at, found.str(2));
      const std::string body = std::regex_replace(text_.substr(start, closer(start) - start),
                                                  std::regex("\\b" + found.str(2) + "(?=\\.)"), entry);
      text_.replace(found.position(), closer(start) - found.position(),
                    fmt::format("{} {}: {} {{ {} != none {} ({}) ", found.str(1), found.str(2),
                                spell(*field->declaration().step.parameters.back().type), entry,
                                found[1] == "forall" ? "implies" : "&&", boost::trim_copy(body)));
    }
  }

  // CEL's pods.all(p, c), pods.exists(p, c) and size(pods.filter(p, c)); and count(p in pods where c).
  void respell_macros() {
    const std::regex macro(R"(([\w./-]+)\.(all|exists|filter)\(\s*(\w+)\s*,\s*)");
    for (std::smatch found; std::regex_search(text_, found, macro);) {
      const std::string word = found[2] == "all" ? "forall" : found[2] == "filter" ? "count" : "exists";
      if (!brace(found, fmt::format("{} {} in {}", word, found.str(3), found.str(1)))) break;
    }
    const std::regex call(
        R"(\b(count|forall|exists)\s*\(\s*(\w+\s*(?::|\sin\s)\s*[\w./-]+)\s*(?:where\b|if\b|[:|,])\s*)");
    for (std::smatch found; std::regex_search(text_, found, call);) {
      if (!brace(found, found.str(1) + ' ' + found.str(2))) break;
    }
    replace(R"(\b(?:size|len|count)\((?=count )|\b(?:size|len|count)\(([\w.]+)\)|\b(\w+)\.len\(\))",
            [&](const std::smatch& found) {
              const std::string counted = found.str(1) + found.str(2);
              const Kind* kind = find_kind(kinds_, counted);
              if (kind != nullptr && counted == kind->names[0])
                return fmt::format("count each: {} {{ each.exists }}", kind->type);
              return counted.empty() ? "(" : counted + ".len()";
            });
  }

  // forall p in pods: c
  void respell_binders() {
    replace(R"(\b(\w+)\s*(?::|\sin\s)\s*(\w+)\b(?![\[(/]|\.\w))", [&](const std::smatch& found) {
      const Kind* kind = find_kind(kinds_, found[2]);
      return kind == nullptr ? found.str() : found.str(1) + ": " + kind->type;
    });
    const std::regex unbraced(
        R"(\b(?:forall|exists) \w+: [A-Z]\w*(?:, \w+: [A-Z]\w*)*(\s*(?:[:|.]|,(?!\s*\w+:)|where\b|such that\b)\s*|\s+(?=[\w(!])))");
    for (std::smatch found; std::regex_search(text_, found, unbraced);) {
      const auto [start, length] = std::pair(found.position(1), found.length(1));
      text_.insert(closer(start), " }").replace(start, length, " { ");
    }
  }

  // A variable is a kind's name or one letter, so that a slip in an object's name is not taken for one.
  [[nodiscard]] const Kind* kind_for(const std::string& variable, const std::string& path) const {
    const auto length = [&](const Kind& kind) { return field_length(fields_, kind.sort, path); };
    if (const Kind* kind = find_kind(kinds_, variable)) return length(*kind) > 0 ? kind : nullptr;
    size_t longest = 1;
    for (const Kind& kind : kinds_) longest = std::max(longest, length(kind));
    std::vector<const Kind*> likely;
    for (const Kind& kind : kinds_) {
      if (variable.size() > 1 || length(kind) < longest) continue;
      if (kind.names[0][0] == variable[0]) return &kind;
      likely.push_back(&kind);
    }
    return likely.size() == 1 ? likely[0] : nullptr;
  }

  void bind_free_variables(const std::string& quantifier) {
    Words bound;
    replace(R"(\b(\w+)\s*(?=(,\s*\w+\s*)*:))", [&](const std::smatch& found) {
      bound.insert(found[1]);
      return found.str();
    });
    std::vector<std::string> binders;
    replace(R"((?:^|[^\w./-])(\w+)(\.[\w.]+))", [&](const std::smatch& found) {
      const Kind* kind = bound.contains(found[1]) ? nullptr : kind_for(found[1], found[2]);
      if (kind != nullptr && bound.insert(found[1]).second) binders.push_back(found.str(1) + ": " + kind->type);
      return found.str();
    });
    if (!binders.empty()) text_ = fmt::format("{} {} {{ {} }}", quantifier, join(binders), text_);
  }

  const syntax::Fields& fields_;
  std::vector<Kind> kinds_;
  std::string text_;
  std::vector<std::string> strings_;
};

}  // namespace

std::string respell(const Design& design, const std::string& text, const std::string& quantifier) {
  return text.size() > kLongestRespelt ? text : Respeller(design, text).run(quantifier);
}

}  // namespace kr::explore
