// What the protocol's requests about one buffer are answered with.
#pragma once

#include "editor/diagnosis.hpp"
#include "editor/protocol.hpp"

namespace kr::editor {

Json diagnostics(const Buffer& buffer, const Diagnosis& diagnosis);
Json completions(const Buffer& buffer, const Company& company, Point point);
Json hover(const Buffer& buffer, const Company& company, Point point, bool as_markdown);
Json definitions(const Buffer& buffer, const Company& company, Point point);
Json outline(const std::string& bytes);

}  // namespace kr::editor
