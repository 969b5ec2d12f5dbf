#include "driver/likeness.hpp"

#include "driver/gate/findings.hpp"

namespace kr::driver {
namespace {

bool same_data(const Data& a, const Data& b) {
  if (a.value.index() != b.value.index()) return false;
  const auto same_field = [](const Data::Field& x, const Data::Field& y) {
    return x.name == y.name && same_data(x.data, y.data);
  };
  return std::visit(
      [&]<class Value>(const Value& value) {
        const auto& other = std::get<Value>(b.value);
        if constexpr (std::is_same_v<Value, Origin>) {
          return gate::is_same_object(value, other);
        } else if constexpr (std::is_same_v<Value, Data::List>) {
          return std::ranges::equal(value, other, same_data);
        } else if constexpr (std::is_same_v<Value, Data::Record>) {
          return std::ranges::equal(value, other, same_field);
        } else {
          return value == other;
        }
      },
      a.value);
}

bool same_inputs(const kube::Subject& a, const kube::Subject& b) {
  return std::ranges::equal(inputs_of(a), inputs_of(b), [](const auto& x, const auto& y) {
    return x.first == y.first && same_data(x.second, y.second);
  });
}

}  // namespace

bool are_identical(const kube::Subject& a, Checker& checker_of_a, const kube::Subject& b, Checker& checker_of_b) {
  const auto same_setting = [](const auto& x, const auto& y) {
    return x.first == y.first && x.second.text == y.second.text;
  };
  const auto same_text = [](const syntax::File& x, const syntax::File& y) { return x.source->text == y.source->text; };
  return a.properties == b.properties && a.limits == b.limits && a.ignored.size() == b.ignored.size() &&
         a.doubts.empty() && b.doubts.empty() && std::ranges::equal(a.settings, b.settings, same_setting) &&
         same_inputs(a, b) &&
         std::ranges::equal(checker_of_a.program_of(a).files, checker_of_b.program_of(b).files, same_text);
}

}  // namespace kr::driver
