#include "editor/workspace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/output.hpp"
#include "base/text.hpp"

namespace kr::editor {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFileScheme = "file://";

std::string percent_encoded(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    const bool is_plain = std::isalnum(static_cast<unsigned char>(byte)) != 0 ||
                          std::string_view("/-._").find(byte) != std::string_view::npos;
    text += is_plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return text;
}

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = text[i];
    const std::string_view digits = text.substr(i + 1, 2);
    if (byte == '%' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end())
      i += 2;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

// A buffer that is no file, or is not named as a model, gets a name by which the loader takes it for one.
fs::path name_on_disk(std::string_view uri) {
  const size_t root = uri.starts_with(kFileScheme) ? uri.find('/', kFileScheme.size()) : std::string_view::npos;
  fs::path name = root == std::string_view::npos ? fs::path("/unsaved") / percent_encoded(uri)
                                                 : fs::path(percent_decoded(uri.substr(root)));
  if (name.extension() != ".kr") name += ".kr";
  return name.lexically_normal();
}

std::optional<fs::path> library_around(const fs::path& file) {
  for (fs::path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    const fs::path root = folder.parent_path();
    std::error_code ignored;
    if (is_one_of(folder.filename().string(), {"models", "properties"}) &&
        fs::exists(root / "models/kubernetes.kr", ignored) && fs::is_directory(root / "properties", ignored))
      return root;
  }
  return {};
}

// A scenario's models are written as a user's would be.
Path seen_from(const std::optional<fs::path>& library, const fs::path& file) {
  const std::string name = library ? real_name(file).lexically_relative(real_name(*library)).string() : "";
  const bool is_part =
      (name.starts_with("models/") && !name.starts_with("models/scenarios/")) || name.starts_with("properties/");
  return is_part ? Path{name, true} : Path{file};
}

// Named by its contents, so that several releases can share a cache.
fs::path write_built_in_library() {
  std::map<std::string, std::string> library = bundled_files();
  std::erase_if(library, [](const auto& entry) { return entry.first.starts_with("models/scenarios/"); });
  std::string whole;
  for (const auto& [name, text] : library) whole.append(name).append(text);
  if (cache_directory().empty())
    refuse("unwritable-output", "the library cannot be shown without HOME or XDG_CACHE_HOME");
  fs::path root = cache_directory() / fmt::format("library-{:016x}", std::hash<std::string>()(whole));
  for (const auto& [name, text] : library) {
    std::error_code ignored;
    if (fs::file_size(root / name, ignored) == text.size()) continue;
    fs::remove(root / name, ignored);
    require_writable(root / name);
    write_atomically(root / name, text);
    fs::permissions(root / name, fs::perms::owner_read | fs::perms::group_read | fs::perms::others_read, ignored);
  }
  return root;
}

}  // namespace

Path identity_of(const Path& path) { return path.in_library ? path : Path{real_name(path.name)}; }

Path View::path_of(const SourceFile& file) { return {file.name, !file.name.starts_with('/')}; }

bool View::is_own(const SourceFile& file) const { return identity_of(path_of(file)) == identity_of(path); }

Workspace::Workspace(const std::optional<std::string>& library) {
  if (library) library_ = fs::absolute(*library);
}

View Workspace::view_of(const std::string& uri) const {
  const fs::path name = name_on_disk(uri);
  std::optional<fs::path> library = library_around(name);
  if (!library) library = library_;
  View view{library ? Files(*library) : Files(), seen_from(library, name), library};
  for (const auto& [other, text] : buffers_) view.files.substitute(seen_from(library, name_on_disk(other)), text);
  return view;
}

std::string Workspace::uri_of(const SourceFile& file, const View& view) const {
  fs::path name = file.name;
  if (name.is_relative()) name = (view.library ? *view.library : write_built_in_library()) / name;
  // Editors spell the same file in different ways, and each knows only its own.
  for (const auto& [uri, text] : buffers_) {
    if (real_name(name_on_disk(uri)) == real_name(name)) return uri;
  }
  return std::string(kFileScheme) + percent_encoded(name.string());
}

}  // namespace kr::editor
