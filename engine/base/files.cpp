#include "base/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>

namespace kr {
namespace {

namespace fs = std::filesystem;

std::string read_bytes(const fs::path& path, const Span& named_at) {
  const auto unreadable = [&] {
    refuse("unreadable-file",
           fmt::format("cannot read '{}': {}", path.string(), std::generic_category().message(errno)), named_at);
  };
  const auto close = [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(path == "-" ? stdin : std::fopen(path.c_str(), "rb"), close);
  if (!file) unreadable();
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (const size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    bytes.append(block.data(), count);
    if (bytes.size() > kLargestFile) {
      refuse("too-large", fmt::format("'{}' is larger than the limit of {} MiB", path.string(), kLargestFile >> 20),
             named_at);
    }
  }
  if (std::ferror(file.get()) != 0) unreadable();
  return bytes;
}

}  // namespace

Path Path::sibling(const std::string& relative) const {
  return {(name.parent_path() / relative).lexically_normal(), in_library};
}

Files::Files() : library_(bundled_files()) {}

Files::Files(const fs::path& directory) : Files() {
  from_disk_ = true;
  std::erase_if(library_, [](const auto& entry) { return !entry.first.starts_with("models/scenarios/"); });
  for (const char* part : {"models", "properties"}) {
    if (!is_directory({directory / part})) {
      refuse("bad-library", fmt::format("'{}' has no folder named {}", directory.string(), part), {},
             "a library is a folder with copies of kuberace's models/ and properties/");
    }
    for (const Path& path : list({directory / part})) {
      library_[path.name.lexically_relative(directory).string()] = read_bytes(path.name, {});
    }
  }
}

std::shared_ptr<const SourceFile> Files::read(const Path& path, const Span& named_at) const {
  const std::string name = path.name.string();
  if (!path.in_library) {
    return std::make_shared<SourceFile>(SourceFile{name == "-" ? "<stdin>" : name, read_bytes(path.name, named_at)});
  }
  const auto found = library_.find(name);
  if (found == library_.end()) refuse("unreadable-file", fmt::format("the library has no file '{}'", name), named_at);
  return std::make_shared<SourceFile>(SourceFile{name, found->second});
}

bool Files::exists(const Path& path) const {
  if (path.in_library) return library_.contains(path.name.string()) || is_directory(path);
  std::error_code ignored;
  return fs::exists(path.name, ignored);
}

bool Files::is_directory(const Path& path) const {
  std::error_code ignored;
  return path.in_library ? !list(path).empty() : fs::is_directory(path.name, ignored);
}

std::vector<Path> Files::list(const Path& directory) const {
  std::vector<Path> paths;
  if (directory.in_library) {
    const std::string prefix = (directory.name / "").string();
    for (const auto& [name, text] : library_) {
      if (name.starts_with(prefix)) paths.push_back({name, true});
    }
    return paths;
  }
  try {
    for (fs::recursive_directory_iterator entry(directory.name), end; entry != end; ++entry) {
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (!entry->is_directory()) {
        paths.push_back({entry->path()});
      }
    }
  } catch (const fs::filesystem_error& failure) {
    refuse("unreadable-file", fmt::format("cannot list '{}': {}", directory.name.string(), failure.code().message()));
  }
  std::ranges::sort(paths, {}, &Path::name);
  return paths;
}

}  // namespace kr
