// A checkpoint is two files of 64-bit little-endian words.
//   head    "kuberace", the version, how many bytes of `levels` count, and their XXH3-128. It is replaced atomically.
//   levels  Records, only ever appended: the number of a search, a depth, a length and that many words. Depth 0 is a
//           digest of the model. Every other depth has a record of the transitions and the actions fired so far, and
//           then records of packed states with their zones.
#include "search/checkpoint.hpp"

#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "base/error.hpp"

namespace kr::search {
namespace {

namespace fs = std::filesystem;

constexpr Word kMagic = 0x656361726562756B;  // "kuberace", little-endian.
constexpr Word kVersion = 1;
constexpr const char* kHeadName = "head";
constexpr const char* kLogName = "levels";
constexpr int kIdentityDepth = 0;  // The first level is never saved, so a search's identity takes its place.

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

Checkpoint::Checkpoint(fs::path folder)
    : folder_(std::move(folder)), digest_(XXH3_createState(), [](XXH3_state_s* state) { XXH3_freeState(state); }) {
  XXH3_128bits_reset(digest_.get());
  std::error_code ignored;
  fs::create_directories(folder_, ignored);
  const bool resumes = fs::exists(folder_ / kHeadName, ignored);
  if (resumes != fs::exists(folder_ / kLogName, ignored) && (resumes || !fs::is_empty(folder_ / kLogName, ignored)))
    refuse_as("damaged-checkpoint",
              fmt::format("is damaged: its file '{}' is missing", resumes ? kLogName : kHeadName));
  log_ = open(folder_ / kLogName, resumes ? "r+e" : "a+e");
  if (flock(fileno(log_.get()), LOCK_EX | LOCK_NB) != 0) refuse_as("checkpoint-in-use", "is in use by another run");
  if (resumes) {
    load();
  } else {
    finished_ = head();
    commit();
  }
}

void Checkpoint::require(const fs::path& folder) {
  std::error_code ignored;
  if (fs::exists(folder / kHeadName, ignored) || fs::exists(folder / kLogName, ignored)) return;
  refuse("no-checkpoint", fmt::format("there is no checkpoint in '{}'", folder.string()), {},
         "--checkpoint begins one, or goes on with the one that is there");
}

void Checkpoint::copy(const fs::path& from, const fs::path& to) {
  require(from);
  std::error_code cause;
  if (fs::equivalent(from, to, cause)) return;
  const Checkpoint whole(from);
  fs::create_directories(to, cause);
  for (const char* name : {kLogName, kHeadName}) {
    if (!cause) fs::copy_file(from / name, to / name, cause);
  }
  if (cause)
    refuse("unwritable-output", fmt::format("cannot copy the checkpoint to '{}': {}", to.string(), cause.message()), {},
           "name a folder that has no checkpoint, or give --resume alone");
}

void Checkpoint::refuse_as(const char* code, const std::string& what) const {
  refuse(code, fmt::format("the checkpoint in '{}' {}", folder_.string(), what), {},
         "it is left as it is; to start afresh, name another folder");
}

Checkpoint::File Checkpoint::open(const fs::path& path, const char* mode) const {
  File file(std::fopen(path.c_str(), mode), std::fclose);
  if (!file)
    refuse("unwritable-output", fmt::format("cannot keep a checkpoint in '{}': {}", folder_.string(), last_error()));
  std::setvbuf(file.get(), nullptr, _IONBF, 0);
  return file;
}

Checkpoint::Head Checkpoint::head() const {
  const XXH128_hash_t digest = XXH3_128bits_digest(digest_.get());
  return {kMagic, kVersion, length_, digest.low64, digest.high64};
}

// What lies past the length in the head was being written when a run ended, and does not count.
void Checkpoint::load() {
  constexpr size_t kWordsAtOnce = 1 << 16;
  const File file = open(folder_ / kHeadName, "re");
  const bool whole = std::fread(&committed_, sizeof(Head), 1, file.get()) == 1 && std::fgetc(file.get()) == EOF;
  if (committed_[0] == kMagic && committed_[1] > kVersion) {
    refuse_as("newer-checkpoint",
              fmt::format("has format version {}, and this kuberace reads only up to {}", committed_[1], kVersion));
  }
  if (!whole || committed_[0] != kMagic) refuse_as("damaged-checkpoint", "is damaged: its head is not one");
  std::vector<Word> buffer(kWordsAtOnce);
  const auto take = [&](size_t words) {
    read_at(length_, {buffer.data(), words});
    XXH3_128bits_update(digest_.get(), buffer.data(), words * sizeof(Word));
    length_ += words * sizeof(Word);
  };
  while (length_ < committed_[2]) {
    take(3);
    saved_[{buffer[0], buffer[1]}].push_back({length_, buffer[2]});
    for (size_t left = buffer[2]; left > 0; left -= std::min(left, kWordsAtOnce)) take(std::min(left, kWordsAtOnce));
  }
  finished_ = head();
  if (finished_ != committed_) refuse_as("damaged-checkpoint", "is damaged: its contents do not match their digest");
}

void Checkpoint::read_at(std::uint64_t offset, std::span<Word> words) const {
  if (fseeko(log_.get(), static_cast<off_t>(offset), SEEK_SET) != 0 ||
      std::fread(words.data(), sizeof(Word), words.size(), log_.get()) != words.size())
    refuse_as("damaged-checkpoint", "is damaged: it ends too soon");
}

Word Checkpoint::begin(const Identity& identity) {
  ++search_;
  if (records({search_, kIdentityDepth}) == 0) {
    write({search_, kIdentityDepth}, identity);
    end_level();
  } else if (!std::ranges::equal(read({search_, kIdentityDepth}, 0), identity)) {
    refuse_as("foreign-checkpoint",
              "belongs to another model, or to other parameters, properties, --symmetry, --reduce or --coverage");
  }
  return search_;
}

// It is saved as a search whose one level has the number of the last search inside it, a length, and the text.
std::optional<std::string> Checkpoint::once(std::string_view key,
                                            const std::function<std::optional<std::string>()>& work) {
  constexpr size_t kTextStart = 2;
  const XXH128_hash_t digest = XXH3_128bits(key.data(), key.size());
  const Level level{begin({digest.low64, digest.high64}), 1};
  if (records(level) > 0) {
    const std::vector<Word> record = read(level, 0);
    search_ = record.at(0);
    std::string text(record.at(1), ' ');
    std::memcpy(text.data(), record.data() + kTextStart, text.size());
    return text;
  }
  std::optional<std::string> text = work();
  if (!text) return {};
  const std::string_view bytes = *text;
  std::vector<Word> record{search_, bytes.size()};
  record.resize(kTextStart + (bytes.size() + sizeof(Word) - 1) / sizeof(Word));
  std::memcpy(record.data() + kTextStart, bytes.data(), bytes.size());
  write(level, record);
  end_level();
  return text;
}

size_t Checkpoint::records(Level level) const {
  const auto found = saved_.find(level);
  return found == saved_.end() ? 0 : found->second.size();
}

std::vector<Word> Checkpoint::read(Level level, size_t record) const {
  const Extent extent = saved_.at(level).at(record);
  std::vector<Word> words(extent.words);
  read_at(extent.offset, words);
  return words;
}

void Checkpoint::write(Level level, std::span<const Word> record) {
  append(std::array<Word, 3>{level.first, level.second, record.size()});
  append(record);
}

void Checkpoint::append(std::span<const Word> words) {
  require_written(fseeko(log_.get(), static_cast<off_t>(length_), SEEK_SET) == 0 &&
                  std::fwrite(words.data(), sizeof(Word), words.size(), log_.get()) == words.size());
  XXH3_128bits_update(digest_.get(), words.data(), words.size_bytes());
  length_ += words.size_bytes();
}

void Checkpoint::end_level() {
  finished_ = head();
  if (std::chrono::steady_clock::now() >= next_commit_) commit();
}

// The levels reach the disk before the head that speaks of them takes the place of the old one.
void Checkpoint::commit() {
  constexpr int kWorkForEachWait = 10;
  const auto start = std::chrono::steady_clock::now();
  const fs::path draft = folder_ / "head.new";
  const File file = open(draft, "we");
  require_written(fdatasync(fileno(log_.get())) == 0 && std::fwrite(&finished_, sizeof(Head), 1, file.get()) == 1 &&
                  fdatasync(fileno(file.get())) == 0 && std::rename(draft.c_str(), (folder_ / kHeadName).c_str()) == 0);
  committed_ = finished_;
  next_commit_ = start + (std::chrono::steady_clock::now() - start) * kWorkForEachWait;
}

void Checkpoint::require_written(bool written) {
  if (written) return;
  const std::string cause = last_error();
  open_ = false;
  std::error_code ignored;
  fs::resize_file(folder_ / kLogName, committed_[2], ignored);
  refuse("unwritable-output", fmt::format("cannot add to the checkpoint in '{}': {}", folder_.string(), cause), {},
         "the last good one is kept; make room, and go on with --resume");
}

void Checkpoint::close() {
  if (std::exchange(open_, false) && finished_ != committed_) commit();
}

}  // namespace kr::search
