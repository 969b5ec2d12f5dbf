// The finished levels of a check's searches, on disk. A check makes the same searches in the same order every time, so
// to resume is to run it again from the start, with each search reading its levels instead of working them out.
// checkpoint.cpp has the format. Whatever reads or writes throws InputError.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "search/identity.hpp"

struct XXH3_state_s;

namespace kr::search {

class Checkpoint {
 public:
  // Takes up what the folder holds, if anything, and reads all of that to see that it is whole.
  explicit Checkpoint(std::filesystem::path folder);
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;

  // Each refuses a folder that has no checkpoint.
  static void require(const std::filesystem::path& folder);
  static void copy(const std::filesystem::path& from, const std::filesystem::path& to);

  using Level = std::pair<Word, Word>;  // The number of a search, and a depth.

  // Returns the number of the next search.
  Word begin(const Identity& identity);
  // The records of a level, in the order in which they were written. There are none if it was not saved.
  [[nodiscard]] size_t records(Level level) const;
  [[nodiscard]] std::vector<Word> read(Level level, size_t record) const;
  void write(Level level, std::span<const Word> record);
  // Makes all that was written count, unless that would spend too much of the run on waiting for the disk.
  void end_level();

  // Does `work`, with any searches in it, unless an earlier run has: then it returns the text that `work` gave. Work
  // that gives nothing is unfinished. The key tells one piece of work from another.
  std::optional<std::string> once(std::string_view key, const std::function<std::optional<std::string>()>& work);

  // Makes every finished level count. Later searches are neither saved nor resumed.
  void close();
  [[nodiscard]] bool is_open() const { return open_; }

 private:
  struct Extent {
    std::uint64_t offset;
    size_t words;
  };
  using Head = std::array<Word, 5>;
  using File = std::unique_ptr<FILE, int (*)(FILE*)>;

  [[nodiscard]] File open(const std::filesystem::path& path, const char* mode) const;
  void load();
  void read_at(std::uint64_t offset, std::span<Word> words) const;
  void append(std::span<const Word> words);
  [[nodiscard]] Head head() const;
  void commit();
  void require_written(bool written);
  [[noreturn]] void refuse_as(const char* code, const std::string& what) const;

  std::filesystem::path folder_;
  File log_{nullptr, std::fclose};
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> digest_;
  std::uint64_t length_ = 0;
  std::map<Level, std::vector<Extent>> saved_;
  Word search_ = 0;
  Head finished_{};  // As of the last level that was written whole.
  Head committed_{};
  std::chrono::steady_clock::time_point next_commit_{};
  bool open_ = true;
};

}  // namespace kr::search
