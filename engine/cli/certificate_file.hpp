// The file that --certificate names. It ends up holding this run's proofs, or else it is gone.
#pragma once

#include <fstream>

#include "check/smt/certificate.hpp"
#include "cli/arguments.hpp"

namespace kr::cli {

class CertificateFile {
 public:
  // Throws InputError if it cannot be written, so make it before any work.
  explicit CertificateFile(const Arguments& arguments);
  ~CertificateFile();
  CertificateFile(const CertificateFile&) = delete;
  CertificateFile& operator=(const CertificateFile&) = delete;

  // Where to add obligations. Null without --certificate.
  smt::Certificate* contents() { return path_ ? &certificate_ : nullptr; }

  // Warns instead if there are no obligations. Throws InputError.
  void write();

 private:
  std::optional<std::string> path_;
  std::ofstream stream_;
  smt::Certificate certificate_;
  bool written_ = false;
};

}  // namespace kr::cli
