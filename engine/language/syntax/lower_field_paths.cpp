// Members, indices and calls, and the runs of them that spell a field.
#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <utility>

#include "base/text.hpp"
#include "language/syntax/field_lowering.hpp"

namespace kr::syntax {
namespace {

// What a link adds to a path. conditions["Ready"] is conditions.Ready, and a list's first entry stands for it all.
std::optional<std::string> word_of(const Expr& link) {
  if (link.kind == Expr::Kind::Member) return '.' + link.text;
  if (link.kind != Expr::Kind::Index) return {};
  const Expr& key = *link.operands[1];
  if (key.kind == Expr::Kind::Integer && key.number == 0) return "";
  return key.kind == Expr::Kind::String ? std::optional('.' + key.text) : std::nullopt;
}

bool is_link(const Expr& expr) {
  return expr.kind == Expr::Kind::Member || expr.kind == Expr::Kind::Index || expr.kind == Expr::Kind::Call;
}

std::string advice_for(const std::string& written, const std::vector<std::string>& paths) {
  const std::string last = written.substr(written.rfind('.') + 1);
  std::vector<std::string> near;
  std::ranges::copy_if(paths, std::back_inserter(near), [&](const std::string& path) {
    return path.starts_with(written + '.') || boost::iends_with('.' + path, '.' + last);
  });
  if (!near.empty()) return fmt::format("did you mean '{}'?", join(near, "' or '"));
  const std::string nearest = suggest(written, paths);
  return nearest.empty() ? "its fields are " + join(paths) : nearest;
}

}  // namespace

FieldLowering::Typing FieldLowering::path(ExprPtr& expr, ExprPtr* key) {
  std::vector<ExprPtr*> all;
  ExprPtr* base = &expr;
  for (; is_link(**base); base = (*base)->operands.data()) all.insert(all.begin(), base);
  Typing typing = expression(*base);
  for (Links links = all; !links.empty();) {
    Expr& link = **links[0];
    if (link.kind != Expr::Kind::Member) {
      typing = link.kind == Expr::Kind::Index ? index(link, typing) : call(link, typing);
      links = links.subspan(1);
      continue;
    }
    const auto [field, length] = longest_field(typing.sort, links);
    if (field == nullptr) {
      if (!has_parts(typing.sort) && !fields_.of(typing.sort).empty()) refuse_path(typing.sort, links);
      typing = member(link, typing);
      links = links.subspan(1);
      continue;
    }
    const Sort result = fields_.result_of(*field);
    const bool goes_on = !field->takes_key() && length < links.size() && word_of(**links[length]);
    if (goes_on && result.basic == "string") {
      refuse("type", fmt::format("{} is a string, which can only be compared whole", field->path),
             (*links[length])->span, "to pick out several objects, compare a label or their owner");
    }
    if (goes_on && !has_parts(result) && fields_.of(result).empty()) refuse_path(typing.sort, links);
    links = links.subspan(apply(*field, links, length, key));
    typing = {.sort = result, .field = field};
  }
  return typing;
}

bool FieldLowering::has_parts(const Sort& sort) const {
  const Sort plain = sorts_.unfolded(sort);
  return plain.element || (plain.named != nullptr && !plain.named->is(Declaration::Kind::Symmetric) &&
                           !plain.named->is(Declaration::Kind::Enum));
}

std::pair<const Field*, size_t> FieldLowering::longest_field(const Sort& sort, Links links) const {
  std::pair<const Field*, size_t> longest;
  std::string written;
  for (size_t length = 1; sort.named != nullptr && length <= links.size(); ++length) {
    const std::optional<std::string> word = word_of(**links[length - 1]);
    if (!word) break;
    written += *word;
    if (const Field* field = word->empty() ? nullptr : fields_.find(sort, written.substr(1))) longest = {field, length};
  }
  return longest;
}

// Gives the number of links that it has used up.
size_t FieldLowering::apply(const Field& field, Links links, size_t length, ExprPtr* key) {
  const Span span = (*links[length - 1])->span;
  ExprPtr& object = (*links[0])->operands[0];
  note_read(*object, field.path);
  ExprPtr call = call_of(field, std::move(object));
  Expr* next = length < links.size() ? links[length]->get() : nullptr;
  if (!field.takes_key()) {
    if (next != nullptr && next->kind == Expr::Kind::Call && next->operands.size() == 1) ++length;
  } else if (next != nullptr && next->kind != Expr::Kind::Call) {
    const bool is_index = next->kind == Expr::Kind::Index;
    call->operands.push_back(is_index ? std::move(next->operands[1])
                                      : made(Expr::Kind::String, next->span, next->text));
    expression(call->operands.back());
    ++length;
  } else if (next == nullptr && key != nullptr) {
    call->operands.push_back(std::exchange(*key, nullptr));
  } else {
    refuse("type", fmt::format("{} needs a key", field.path), span,
           fmt::format(R"(write .{0}["key"], or "key" in x.{0})", field.path));
  }
  *links[length - 1] = std::move(call);
  return length;
}

void FieldLowering::refuse_path(const Sort& sort, Links links) const {
  std::string written;
  Span span;
  for (const ExprPtr* link : links) {
    const std::optional<std::string> word = word_of(**link);
    if (!word) break;
    written += *word;
    if ((*link)->kind == Expr::Kind::Member) span = (*link)->span;
  }
  written.erase(0, 1);
  std::vector<std::string> paths;
  for (const Field* field : fields_.of(sort)) {
    if (field->is_for_users()) paths.push_back(field->path);
  }
  refuse("unknown-name", fmt::format("{} has no field '{}'", sort.named->name(), written), span,
         advice_for(written, paths));
}

FieldLowering::Typing FieldLowering::member(const Expr& expr, const Typing& base) {
  const Sort sort = sorts_.unfolded(base.sort);
  if (sort.element) return expr.text == "front" ? Typing{*sort.element, base.is_memory} : Typing{};
  if (sort.named == nullptr) return {.is_memory = base.is_memory};
  if (const auto found = sort.named->members.find(expr.text); found != sort.named->members.end())
    return of_entity(*found->second);
  if (!sort.named->is(Declaration::Kind::Struct)) return {.is_memory = base.is_memory};
  for (const Binder& part : sort.named->declaration->indices) {
    if (part.name.text == expr.text) return {sorts_.of(*part.type, sort.named->home), base.is_memory};
  }
  const Expr& owner = *expr.operands[0];
  if (owner.kind == Expr::Kind::Index && is_one_of(expr.text, {"metadata", "spec", "status"}) &&
      sort.named->home.in_library && !base.is_memory) {
    refuse("unknown-name", fmt::format("{} has no '{}'", sort.named->name(), expr.text), expr.span,
           fmt::format("a field follows the object itself: leave out '{}[' and ']'", owner.operands[0]->text));
  }
  return {};
}

FieldLowering::Typing FieldLowering::index(Expr& expr, const Typing& base) {
  expression(expr.operands[1]);
  note_key(*expr.operands[1], base.is_memory);
  const Sort sort = sorts_.unfolded(base.sort);
  if (sort.named != nullptr && sort.named->is_actor()) return base;
  return {sort.element ? *sort.element : Sort{}, base.is_memory};
}

FieldLowering::Typing FieldLowering::call(Expr& expr, const Typing& callee) {
  const Expr& called = *expr.operands[0];
  const Entity* function = callee.sort.named;
  const bool is_old = function == nullptr && called.kind == Expr::Kind::Name && called.text == "old";
  const bool was_under_old = std::exchange(under_old_, under_old_ || is_old);
  Typing last;
  for (size_t i = 1; i < expr.operands.size(); ++i) last = expression(expr.operands[i]);
  under_old_ = was_under_old;
  if (is_old) return last;
  if (function == nullptr || !function->is(Declaration::Kind::Func)) return callee;
  const std::optional<std::string> as_field = field_path(function->name());
  for (size_t i = 1; i < expr.operands.size(); ++i) {
    const Expr& argument = *expr.operands[i];
    if (as_field) {
      note_read(argument, *as_field);
    } else if (function->home.in_library || function->home.actor != nullptr) {
      note_key(argument, function->home.actor != nullptr);
    } else if (const std::vector<Use>& uses = summary(*function).uses; i <= uses.size()) {
      if (uses[i - 1].now) note_read(argument, {});
      note_key(argument, uses[i - 1].may_be_gone);
    }
  }
  const TypePtr& result = function->declaration->type;
  return {result ? sorts_.of(*result, function->home) : Sort{}, function->home.actor != nullptr};
}

}  // namespace kr::syntax
