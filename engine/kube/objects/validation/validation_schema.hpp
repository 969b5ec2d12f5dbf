// The shapes of the modelled kinds: which fields they have, and what each may hold.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "kube/objects/validation/validation_formats.hpp"
#include "kube/objects/validation/validation_rules.hpp"

namespace kr::kube {

struct Schema;
using SchemaPtr = std::shared_ptr<const Schema>;

struct Schema {
  enum class Form : std::uint8_t { Anything, Text, Boolean, Integer, Quantity, IntegerOrText, List, Map, Record };

  // The marks are those that follow a field's name in the table.
  enum class Presence : char {
    Optional = ' ',
    Required = '!',
    NeverEmpty = '*',  // It may be left out, but "" does not stand for that.
    ExactlyOne = '^',  // Of the record's fields with this mark.
    AtMostOne = '~',
  };

  struct Member {
    SchemaPtr schema;
    Presence presence = Presence::Optional;
  };

  Form form = Form::Anything;
  const TextFormat* format = nullptr;  // Of text, or of a map's keys.
  std::vector<std::string> choices{};
  std::int64_t least = 0;
  std::int64_t most = 0;
  SchemaPtr element{};
  std::string identity{};  // The field in which a list's elements must differ.
  std::map<std::string, Member, std::less<>> members{};
  ServerRule rule = nullptr;
};

// In the notation that validation_fields.cpp explains.
std::string_view schema_table();

// One that the table defines.
const Schema& schema_named(std::string_view name);

}  // namespace kr::kube
