// The pieces that the JSON reports share. Only this folder includes it.
#pragma once

#include <nlohmann/json.hpp>

#include "report/report.hpp"

namespace kr::report {

using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;

std::string dump(const Json& json);
Json or_null(const std::string& text);
Json object_json(const Origin& origin);
Json waiver_json(const gate::Waiver& waiver);
Json timeline_json(const trace::Timeline& timeline);
Json check_json(const CheckReport& report);

template <class Item, class Convert>
Json array_of(const std::vector<Item>& items, Convert convert) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(convert(item));
  return array;
}

}  // namespace kr::report
