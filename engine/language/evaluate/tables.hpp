// The loader's data as columns, each of which is filled only when it is first read.
#pragma once

#include "language/evaluate/value.hpp"

namespace kr::evaluate {

class Tables {
 public:
  Tables(core::Model& names, Budget& budget);

  // The data must last. What does not fit the type declared at `span` is refused when it is read.
  void supply(const Storage& storage, const Data& data, const Span& span) { supply(storage, data, {}, span); }
  Int string(const std::string& text);

 private:
  using Route = std::vector<std::pair<const Type*, size_t>>;  // The types on the way, and which field of a struct.
  struct Reading {
    Column& column;
    const Route& route;
    bool is_flag;
    const Span& span;
  };

  void supply(const Storage& storage, const Data& data, Route route, const Span& span);
  void read(const Reading& reading, const Data& data, size_t depth, size_t axis, Int cell);
  Int origin(const Origin& object);
  Int scalar(const Data& data, const Type* type, const Span& span);

  core::Model& names_;
  Budget& budget_;
  std::unordered_map<std::string, Int> strings_;
  std::map<std::tuple<std::string, std::string, std::string, std::string, int>, Int> origins_;
};

}  // namespace kr::evaluate
