#include "editor/keywords.hpp"

namespace kr::editor {

std::vector<std::string_view> keywords_at(Place place) {
  switch (place) {
    case Place::Top:
      return {"import",    "param",    "scope",   "const",      "input",     "type",      "enum",       "struct",
              "symmetric", "var",      "func",    "init",       "assume",    "restarts",  "controller", "environment",
              "durable",   "extend",   "replace", "optional",   "invariant", "reachable", "liveness",   "rate",
              "field",     "resource", "user",    "reconciler", "goal"};
    case Place::Actor:
      return {"const", "type", "enum", "struct", "var", "func", "action", "process", "watch", "strong", "durable"};
    case Place::Resource: return {"spec", "status", "rule"};
    case Place::Code:
      return {"let",    "var",    "if",       "else",     "for",    "return",  "say",     "limit",   "stop",
              "goto",   "step",   "or",       "strong",   "when",   "after",   "within",  "history", "named",
              "forall", "exists", "count",    "sum",      "in",     "implies", "leadsto", "always",  "eventually",
              "per",    "steps",  "trigger",  "assuming", "blame",  "true",    "false",   "none",    "unbounded",
              "bool",   "int",    "duration", "release",  "string", "origin",  "set",     "queue",   "min",
              "max",    "old",    "unused",   "running",  "may",    "owns",    "watches", "with",    "up",
              "to",     "times",  "at",       "rest"};
    case Place::Reconciler: break;
  }
  std::vector<std::string_view> words = keywords_at(Place::Code);
  words.insert(words.begin(), {"request", "remembers", "get", "get_live", "list", "create", "create_or_update",
                               "update", "patch", "update_status", "patch_status", "add_finalizer", "remove_finalizer",
                               "delete", "labels", "error", "requeue", "requeue_after"});
  return words;
}

}  // namespace kr::editor
