// The protocol's envelope: headers that give a length, an empty line, and that many bytes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace kr::editor {

std::string framed(const std::string& body);

// Bytes that are no message are dropped, and the next header that gives a length starts one again.
class Inbox {
 public:
  void add(std::string_view bytes) { waiting_ += bytes; }
  // Nothing until a whole message has come.
  std::optional<std::string> take();

 private:
  std::string waiting_;
};

}  // namespace kr::editor
