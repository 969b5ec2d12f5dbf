#include "editor/framing.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <charconv>

#include "base/files.hpp"

namespace kr::editor {
namespace {

constexpr std::string_view kEndOfHeaders = "\r\n\r\n";
constexpr size_t kLongestHeaders = 4096;
constexpr size_t kLongestMessage = 4 * kLargestModel;  // Escapes take room.

std::optional<size_t> length_in(std::string headers) {
  constexpr std::string_view kName = "content-length:";
  boost::to_lower(headers);
  const size_t name = headers.rfind(kName);
  if (name == std::string::npos) return {};
  const size_t value = std::min(headers.find_first_not_of(" \t", name + kName.size()), headers.size());
  size_t length = 0;
  const bool is_a_number = std::from_chars(&headers[value], &headers[headers.size()], length).ec == std::errc();
  return is_a_number && length <= kLongestMessage ? std::optional(length) : std::nullopt;
}

}  // namespace

std::string framed(const std::string& body) {
  return fmt::format("Content-Length: {}{}{}", body.size(), kEndOfHeaders, body);
}

std::optional<std::string> Inbox::take() {
  for (size_t end = waiting_.find(kEndOfHeaders); end != std::string::npos; end = waiting_.find(kEndOfHeaders)) {
    const std::optional<size_t> length = length_in(waiting_.substr(0, end));
    const size_t start = end + kEndOfHeaders.size();
    if (length && waiting_.size() < start + *length) return {};
    std::string body = waiting_.substr(start, length.value_or(0));
    waiting_.erase(0, start + body.size());
    if (length) return body;
  }
  if (waiting_.size() > kLongestHeaders) waiting_.erase(0, waiting_.size() - kLongestHeaders);
  return {};
}

}  // namespace kr::editor
