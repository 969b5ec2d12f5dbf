// The file that --certificate names. It ends up holding this run's proofs, or else it is gone.
#pragma once

#include "check/smt/certificate.hpp"
#include "cli/arguments.hpp"
#include "cli/outlet.hpp"

namespace kr::cli {

class CertificateFile {
 public:
  // Throws InputError if it cannot be written, so make it before any work.
  explicit CertificateFile(const Arguments& arguments);

  // Where to add obligations. Null without --certificate.
  smt::Certificate* contents() { return path_ ? &certificate_ : nullptr; }

  // Warns instead if there are no obligations.
  void add_to(Delivery& delivery) const;

 private:
  std::optional<std::string> path_;
  smt::Certificate certificate_;
};

}  // namespace kr::cli
