#include "base/files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <deque>
#include <set>

namespace kr {
namespace {

namespace fs = std::filesystem;

std::string read_bytes(const fs::path& path, const Span& named_at) {
  const auto unreadable = [&] {
    refuse("unreadable-file",
           fmt::format("cannot read '{}': {}", path.string(), std::generic_category().message(errno)), named_at);
  };
  const auto require_room = [&, most = path.extension() == ".kr" ? kLargestModel : kLargestFile](size_t size) {
    if (size <= most) return;
    refuse("too-large", fmt::format("'{}' is larger than the limit of {} MiB", path.string(), most >> 20), named_at);
  };
  const auto close = [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(path == "-" ? stdin : std::fopen(path.c_str(), "rb"), close);
  struct stat status {};
  if (!file || fstat(fileno(file.get()), &status) != 0) unreadable();
  // A pipe has no size.
  const size_t size = S_ISREG(status.st_mode) ? static_cast<size_t>(status.st_size) : 0;
  require_room(size);
  std::string bytes;
  bytes.reserve(size);
  std::array<char, 1 << 16> block{};
  while (const size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    require_room(bytes.size() + count);
    bytes.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) unreadable();
  return bytes;
}

struct Listing {
  std::vector<Path> files;
  std::vector<fs::path> hidden;  // Files and folders, which are not entered.
  std::vector<std::pair<fs::path, std::error_code>> failures;
};

// Links wait until the real folders are done, so that a file goes by its own name if it has one here.
class FolderWalk {
 public:
  Listing below(const fs::path& directory) {
    Listing listing;
    for (std::deque<fs::path> links{directory}; !links.empty(); links.pop_front()) enter(links.front(), links, listing);
    return listing;
  }

 private:
  void enter(const fs::path& directory, std::deque<fs::path>& links, Listing& listing) {
    std::vector<fs::directory_entry> entries;
    try {
      if (!entered_.insert(fs::canonical(directory)).second) return;
      entries.assign(fs::directory_iterator(directory), {});
    } catch (const fs::filesystem_error& failure) {
      listing.failures.emplace_back(directory, failure.code());
    }
    std::ranges::sort(entries);
    for (const fs::directory_entry& entry : entries) {
      std::error_code ignored;
      if (entry.path().filename().string().starts_with('.')) {
        listing.hidden.push_back(entry.path());
      } else if (!entry.is_directory(ignored)) {
        listing.files.push_back({entry.path()});
      } else if (entry.is_symlink(ignored)) {
        links.push_back(entry.path());
      } else {
        enter(entry.path(), links, listing);
      }
    }
  }

  std::set<fs::path> entered_;
};

}  // namespace

Path Path::sibling(const std::string& relative) const {
  return {(name.parent_path() / relative).lexically_normal(), in_library};
}

fs::path real_name(const fs::path& name) {
  std::error_code failure;
  const fs::path real = fs::weakly_canonical(name, failure);
  return failure ? name : real;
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

void Files::substitute(const Path& path, std::string text) {
  from_disk_ = from_disk_ || path.in_library;
  (path.in_library ? library_[path.name.string()] : substitutes_[real_name(path.name)]) = std::move(text);
}

SourceFile Files::load(const Path& path, const Span& named_at) const {
  const std::string name = path.name.string();
  if (!path.in_library && !substitutes_.empty()) {
    if (const auto found = substitutes_.find(real_name(path.name)); found != substitutes_.end())
      return {name, found->second};
  }
  if (!path.in_library) return {name == "-" ? "<stdin>" : name, read_bytes(path.name, named_at)};
  const auto found = library_.find(name);
  if (found == library_.end()) refuse("unreadable-file", fmt::format("the library has no file '{}'", name), named_at);
  return {name, found->second};
}

std::shared_ptr<const SourceFile> Files::read(const Path& path, const Span& named_at) const {
  return std::make_shared<SourceFile>(load(path, named_at));
}

bool Files::exists(const Path& path) const {
  if (path.in_library) return library_.contains(path.name.string()) || is_directory(path);
  std::error_code ignored;
  return fs::exists(path.name, ignored) || (!substitutes_.empty() && substitutes_.contains(real_name(path.name)));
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
  Listing listing = FolderWalk().below(directory.name);
  for (const auto& [folder, failure] : listing.failures) {
    refuse("unreadable-file", fmt::format("cannot list '{}': {}", folder.string(), failure.message()));
  }
  std::ranges::sort(listing.files, {}, &Path::name);
  return std::move(listing.files);
}

std::vector<Path> hidden_files(const fs::path& directory) {
  FolderWalk walk;
  std::vector<Path> paths;
  for (std::vector<fs::path> waiting = walk.below(directory).hidden; !waiting.empty();) {
    const fs::path hidden = std::move(waiting.back());
    waiting.pop_back();
    if (std::error_code ignored; !fs::is_directory(hidden, ignored)) {
      paths.push_back({hidden});
    } else if (hidden.filename() != ".git") {
      const Listing listing = walk.below(hidden);
      paths.insert(paths.end(), listing.files.begin(), listing.files.end());
      waiting.insert(waiting.end(), listing.hidden.begin(), listing.hidden.end());
      for (const auto& [folder, failure] : listing.failures) paths.push_back({folder});
    }
  }
  std::ranges::sort(paths, {}, &Path::name);
  return paths;
}

}  // namespace kr
