#include "editor/surroundings.hpp"

#include "base/text.hpp"
#include "language/syntax/ast.hpp"

namespace kr::editor {
namespace {

class Reader {
 public:
  explicit Reader(const Text& text) : text_(text), tokens_(text.tokens()) {}

  Surroundings read(size_t count) {
    for (size_t at = 0; at < count; ++at) {
      if (tokens_[at].starts_line) start_line(at);
      const std::string_view token = tokens_[at].text;
      if (is_opener(token)) found_.brackets.push_back(at);
      if (is_closer(token)) close(token);
      if (token == "{") quantifies_ = false;
      if (text_.is_word(at)) read_word(at);
    }
    for (const Bound& bound : bound_) found_.locals.push_back(local_at(bound));
    found_.is_among_members = has_members_ && braces() == 1 && found_.brackets.size() == 1;
    return std::move(found_);
  }

 private:
  // What a name lasts to the end of: the block that it is in, the next one, or the declaration whose header has it.
  enum class Extent { Block, Body, Header };
  struct Bound {
    size_t token;
    size_t before_type;
    Extent extent;
    size_t braces;
    int indent;
  };

  [[nodiscard]] size_t braces() const {
    return std::ranges::count_if(found_.brackets, [&](size_t token) { return tokens_[token].text == "{"; });
  }

  void start_line(size_t at) {
    indent_ = tokens_[at].column;
    if (!text_.is_word(at)) return;
    const std::string_view word = tokens_[at].text;
    const size_t depth = braces();
    // A brace that is missing further up must not take the rest of the file in.
    const bool is_top = indent_ == 1 && word != "var" && std::ranges::count(keywords_at(Place::Top), word) > 0;
    if (is_top || (found_.brackets.empty() && indent_ <= tokens_[found_.declaration].column))
      return start_declaration(at);
    std::erase_if(bound_, [&](const Bound& bound) {
      return bound.extent == Extent::Header && bound.braces == depth && indent_ <= bound.indent;
    });
  }

  void start_declaration(size_t at) {
    found_ = {.declaration = at};
    bound_.clear();
    quantifies_ = false;
    const bool replaces = text_.spelling(at) == "replace";
    while (is_one_of(text_.spelling(at), {"replace", "durable", "strong"})) ++at;
    has_members_ = is_one_of(text_.spelling(at), {"controller", "environment", "extend"});
    if (text_.spelling(at) == "reconciler") found_.reconciled = text_.spelling(at + 3);
    if (has_members_ || (replaces && text_.spelling(at + 2) == ".")) found_.actor = text_.spelling(at + 1);
  }

  void close(std::string_view closer) {
    const char opener = "{[("[std::string_view("}])").find(closer)];
    std::vector<size_t>& open = found_.brackets;
    const auto match =
        std::find_if(open.rbegin(), open.rend(), [&](size_t at) { return tokens_[at].text[0] == opener; });
    if (match != open.rend()) open.erase(match.base() - 1, open.end());
    if (closer != "}") return;
    std::erase_if(bound_, [depth = braces()](const Bound& bound) {
      return bound.braces > depth || (bound.braces == depth && bound.extent == Extent::Body);
    });
  }

  [[nodiscard]] bool is_quantifier(size_t at) const {
    return is_one_of(text_.spelling(at), {"forall", "exists", "count", "sum", "for", "goal"}) &&
           text_.is_word(at + 1) && is_one_of(text_.spelling(at + 2), {":", ",", "in"});
  }

  void read_word(size_t at) {
    if (is_quantifier(at)) {
      quantifies_ = true;
      return;
    }
    if (is_one_of(text_.spelling(at - 1), {"let", "var", "remembers"}) && !tokens_[at].starts_line) {
      if (braces() > (has_members_ ? 1 : 0)) bound_.push_back({at, at + 1, Extent::Block, braces(), indent_});
      return;
    }
    if (!quantifies_ && (found_.brackets.empty() || tokens_[found_.brackets.back()].text == "{")) return;
    size_t last = at;
    while (text_.spelling(last + 1) == "," && text_.is_word(last + 2) && last - at < syntax::kDeepestNesting) last += 2;
    const bool has_a_range =
        text_.spelling(last + 1) == ":" || (is_quantifier(at - 1) && text_.spelling(at + 1) == "in");
    const bool is_an_argument =
        !quantifies_ && braces() > 0 && !found_.reconciled.empty() && tokens_[found_.brackets.back()].text == "(";
    if (has_a_range && !is_an_argument && (is_quantifier(at - 1) || is_one_of(text_.spelling(at - 1), {"(", "[", ","})))
      bound_.push_back({at, last + 1, quantifies_ ? Extent::Body : Extent::Header, braces(), indent_});
  }

  // The first token from `at` on that is one of `ends`, closes an outer bracket or starts a line.
  [[nodiscard]] size_t end_of(size_t at, Words ends) const {
    for (int depth = 0; at < tokens_.size(); ++at) {
      const Token& token = tokens_[at];
      if (depth == 0 && (token.starts_line || is_closer(token.text) || is_one_of(token.text, ends))) break;
      depth += static_cast<int>(is_opener(token.text)) - static_cast<int>(is_closer(token.text));
    }
    return at;
  }

  [[nodiscard]] Local local_at(const Bound& bound) const {
    Local local{bound.token};
    size_t at = bound.before_type;
    if (text_.spelling(at) == ":") {
      const size_t end = end_of(at + 1, {",", "{", "=", ";"});
      local.type = text_.spelling(at + 1, end);
      at = end;
    }
    if (text_.spelling(at) == "=") local.value = text_.spelling(at + 1, end_of(at + 1, {";", "?"}));
    if (text_.spelling(at) == "in") local.value = text_.spelling(at + 1, end_of(at + 1, {"{", "?"})) + "[0]";
    return local;
  }

  const Text& text_;
  const std::vector<Token>& tokens_;
  Surroundings found_;
  std::vector<Bound> bound_;
  int indent_ = 1;
  bool has_members_ = false;
  bool quantifies_ = false;  // From a quantifier's keyword to its brace.
};

}  // namespace

Surroundings surroundings_after(const Text& text, size_t tokens) { return Reader(text).read(tokens); }

size_t start_of_path(const Text& text, size_t last) {
  size_t at = last;
  for (int depth = 0; at > 0; --at) {
    depth += static_cast<int>(is_closer(text.spelling(at))) - static_cast<int>(is_opener(text.spelling(at)));
    if (depth > 0 || text.spelling(at) == ".") continue;
    if (text.is_word(at) && text.spelling(at - 1) != ".") break;
    // A bracket goes with what it touches. `if (a).b` starts at its parenthesis.
    const Token& before = text.tokens()[at - 1];
    const bool touches = before.line == text.tokens()[at].line && end_column(before) == text.tokens()[at].column;
    if (!text.is_word(at) && !(touches && (text.is_word(at - 1) || is_closer(before.text)))) break;
  }
  return at;
}

}  // namespace kr::editor
