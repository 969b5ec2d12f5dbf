// The buffers that the editor has open, and the files as the compiler should see them.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "base/files.hpp"

namespace kr::editor {

// What is built into the program from editor/assets, by name.
std::map<std::string, std::string> assets();

// Everything that one buffer is compiled with. Names on disk are absolute, so a relative one is the library's.
struct View {
  Files files;
  Path path;
  std::optional<std::filesystem::path> library;  // Unless it is the built-in one.

  [[nodiscard]] static Path path_of(const SourceFile& file);
  [[nodiscard]] bool is_own(const SourceFile& file) const;
};

Path identity_of(const Path& path);

class Workspace {
 public:
  explicit Workspace(const std::optional<std::string>& library);

  void set(const std::string& uri, std::string text) { buffers_[uri] = std::move(text); }
  void close(const std::string& uri) { buffers_.erase(uri); }
  [[nodiscard]] const std::map<std::string, std::string>& buffers() const { return buffers_; }

  // A file in a copy of the library is compiled as part of that copy. Throws InputError.
  [[nodiscard]] View view_of(const std::string& uri) const;
  // An editor can open only what is on disk, so this writes the built-in library out, read-only. Throws InputError.
  [[nodiscard]] std::string uri_of(const SourceFile& file, const View& view) const;

 private:
  std::optional<std::filesystem::path> library_;
  std::map<std::string, std::string> buffers_;
};

}  // namespace kr::editor
