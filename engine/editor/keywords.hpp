// The language's own words, by where they can stand. The TextMate grammar has them again, for colours.
#pragma once

#include <string_view>
#include <vector>

namespace kr::editor {

enum class Place { Top, Actor, Resource, Code, Reconciler };

std::vector<std::string_view> keywords_at(Place place);

}  // namespace kr::editor
