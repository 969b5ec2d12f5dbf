#include "cli/certificate_file.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "base/output.hpp"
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
  std::error_code ignored;
  if (!std::filesystem::is_directory(std::filesystem::absolute(*path_, ignored).parent_path(), ignored))
    refuse_certificate(*path_, "there is no such folder");
  require_writable(*path_);
}

void CertificateFile::add_to(Delivery& delivery) const {
  if (!path_) return;
  if (certificate_.obligations() > 0) {
    delivery.files.push_back({*path_, certificate_.text()});
  } else {
    delivery.remark +=
        fmt::format("warning: nothing was proved, so there is no certificate in '{}'\n", printable(*path_));
  }
}

}  // namespace kr::cli
