#include "search/native/privacy.hpp"

#include <sys/stat.h>
#include <unistd.h>

namespace kr::native {
namespace {

constexpr mode_t kWritableByOthers = S_IWGRP | S_IWOTH;
constexpr int kMostLinks = 8;

bool leads_safely(const std::filesystem::path& path, int links_left = kMostLinks) {
  std::filesystem::path place;
  for (const std::filesystem::path& part : path) {
    place /= part;
    struct stat status {};
    if (lstat(place.c_str(), &status) != 0 || (status.st_uid != geteuid() && status.st_uid != 0)) return false;
    if (S_ISLNK(status.st_mode)) {
      std::error_code failure;
      const std::filesystem::path target = place.parent_path() / std::filesystem::read_symlink(place, failure);
      if (failure || links_left == 0 || !leads_safely(target, links_left - 1)) return false;
    } else if ((status.st_mode & kWritableByOthers) != 0 && (status.st_mode & S_ISVTX) == 0) {
      return false;
    }
  }
  return path.is_absolute();
}

}  // namespace

bool is_private(const std::filesystem::path& path) {
  struct stat status {};
  return leads_safely(path) && stat(path.c_str(), &status) == 0 && (status.st_mode & kWritableByOthers) == 0;
}

bool make_private_folder(const std::filesystem::path& path) {
  std::filesystem::path place;
  for (const std::filesystem::path& part : path) {
    if (!place.empty() && !leads_safely(place)) return false;
    place /= part;
    if (place.is_absolute()) mkdir(place.c_str(), S_IRWXU);
  }
  return is_private(path);
}

}  // namespace kr::native
