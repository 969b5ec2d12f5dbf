#include "cli/certificate_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <filesystem>
#include <iostream>

#include "base/text.hpp"

namespace kr::cli {
namespace {

[[noreturn]] void refuse_certificate(const std::string& path, const std::string& why) {
  refuse("unwritable-output", fmt::format("cannot write the certificate to '{}': {}", path, why));
}

}  // namespace

CertificateFile::CertificateFile(const Arguments& arguments) : path_(arguments.certificate) {
  if (!path_) return;
  // With FILE forgotten, the option takes a target for it.
  const std::string extension = std::filesystem::path(*path_).extension();
  if (extension == ".kr" || extension == ".yaml" || extension == ".yml" || extension == ".json")
    refuse_certificate(*path_, "that is a name for a model or a manifest; end it in .smt2");
  stream_.open(*path_);
  if (!stream_) refuse_certificate(*path_, std::generic_category().message(errno));
}

CertificateFile::~CertificateFile() {
  std::error_code ignored;
  if (path_ && !written_ && std::filesystem::is_regular_file(std::filesystem::symlink_status(*path_, ignored)))
    std::filesystem::remove(*path_, ignored);
}

void CertificateFile::write() {
  if (!path_) return;
  if (certificate_.obligations() == 0) {
    std::cerr << fmt::format("warning: nothing was proved, so there is no certificate in '{}'\n", printable(*path_));
    return;
  }
  if (!(stream_ << certificate_.text()).flush()) refuse_certificate(*path_, std::generic_category().message(errno));
  written_ = true;
}

}  // namespace kr::cli
