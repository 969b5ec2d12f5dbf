// The Language Server Protocol, from the text of one message to the text of those that answer it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace kr::editor {

class Server {
 public:
  using Send = std::function<void(const std::string&)>;
  Server(std::string version, const std::optional<std::string>& library, Send send);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  // Whatever the message is, this throws nothing.
  void receive(const std::string& message);

  // Buffers are checked only while no message waits, so a burst of keys costs one check, and completion none.
  [[nodiscard]] bool has_a_buffer_to_check() const;
  void check_a_buffer();

  [[nodiscard]] bool was_shut_down() const;
  [[nodiscard]] bool has_exited() const;

 private:
  class Session;
  std::unique_ptr<Session> session_;
};

}  // namespace kr::editor
