// Reading input: users' files, and the library of models, properties and scenarios.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace kr {

constexpr size_t kLargestFile = size_t{1} << 30;
constexpr size_t kLargestModel = size_t{16} << 20;  // A .kr file.

// A place on disk ("-" is standard input) or in the library ("models/scheduler.kr").
struct Path {
  std::filesystem::path name;
  bool in_library = false;

  // `relative` as seen from the folder that holds this file.
  [[nodiscard]] Path sibling(const std::string& relative) const;
  bool operator==(const Path&) const = default;
};

// The same for every name of one file on disk, which need not exist.
std::filesystem::path real_name(const std::filesystem::path& name);

// The files built into the program, by their path in the source tree.
std::map<std::string, std::string> bundled_files();

// What Files::list leaves out as hidden, Git's own folder aside. A folder that cannot be listed stands for itself.
std::vector<Path> hidden_files(const std::filesystem::path& directory);

class Files {
 public:
  Files();
  // Takes the library from `directory`, which holds models/ and properties/. Bundled scenarios that it lacks remain.
  explicit Files(const std::filesystem::path& directory);

  // From now on the file reads as `text`, whether it exists or not: an editor's buffer that has not been saved.
  void substitute(const Path& path, std::string text);

  // The bytes as they are. Refuses a file that is missing, unreadable or too large.
  [[nodiscard]] SourceFile load(const Path& path, const Span& named_at = {}) const;
  // The same, to be shared by the spans that point into it.
  [[nodiscard]] std::shared_ptr<const SourceFile> read(const Path& path, const Span& named_at = {}) const;
  [[nodiscard]] bool exists(const Path& path) const;
  [[nodiscard]] bool is_directory(const Path& path) const;
  // Every file at any depth below `directory`, sorted, hidden ones aside. It follows links, and enters a folder once.
  [[nodiscard]] std::vector<Path> list(const Path& directory) const;
  [[nodiscard]] bool has_library_from_disk() const { return from_disk_; }

 private:
  std::map<std::string, std::string> library_;
  std::map<std::filesystem::path, std::string> substitutes_;  // For files on disk, by real_name.
  bool from_disk_ = false;
};

}  // namespace kr
