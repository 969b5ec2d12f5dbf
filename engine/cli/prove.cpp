#include "cli/prove.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/certificate_file.hpp"
#include "cli/publisher.hpp"
#include "cli/waiving.hpp"
#include "proof/any_size/any_size.hpp"
#include "proof/prove/prove.hpp"

namespace kr::cli {
namespace {

class ByProof : public driver::Method {
 public:
  ByProof(const Arguments& arguments, const Supervisor& supervisor, const kube::Subject& subject,
          driver::Checker& checker, smt::Certificate* certificate)
      : arguments_(arguments),
        supervisor_(supervisor),
        subject_(subject),
        checker_(checker),
        certificate_(certificate) {}

  bool takes(const core::Property& property) override {
    if (property.kind == core::PropertyKind::Invariant) return true;
    if (!arguments_.request.properties.empty()) {
      refuse("not-an-invariant",
             fmt::format("{} is a {} property, and prove takes only invariants", property.name, name_of(property.kind)),
             property.span, fmt::format("use 'kuberace check --property {}'", property.name));
    }
    if (property.applies && std::ranges::count(left_to_check, property.name) == 0)
      left_to_check.push_back(property.name);
    return false;
  }

  [[nodiscard]] bool searches() const override { return false; }

  check::Result decide(const driver::Piece& piece, const check::Options& options, Budget& budget) override {
    if (arguments_.any_size)
      return any_size::prove(checker_.program_of(subject_), subject_.settings, piece.family, options, budget,
                             certificate_);
    if (certificate_ != nullptr && !piece.slice_of.empty()) certificate_->remark("A slice of " + piece.slice_of);
    return prove::prove(piece.model, piece.family,
                        {.check = options, .time = time_for(piece), .certificate = certificate_}, budget);
  }

  std::vector<std::string> left_to_check;

 private:
  // An equal share for each that is still to come.
  [[nodiscard]] std::optional<Millis> time_for(const driver::Piece& piece) const {
    const std::optional<Millis> left = supervisor_.time_left();
    return left ? std::optional(*left / static_cast<Millis>(piece.pieces_left)) : std::nullopt;
  }

  const Arguments& arguments_;
  const Supervisor& supervisor_;
  const kube::Subject& subject_;
  driver::Checker& checker_;
  smt::Certificate* certificate_;
};

}  // namespace

Exit run_prove(const Arguments& arguments, Supervisor& supervisor) {
  const LastWords words = [&arguments](report::CheckReport so_far) {
    return publish(arguments, report::ProofReport{std::move(so_far), {}});
  };
  supervisor.if_cut_short(words);
  const Files files = library_of(arguments);
  CertificateFile certificate(arguments);
  const kube::Subject subject = kube::load(arguments.request, files).front();
  if (arguments.any_size && subject.has_manifests) {
    refuse("usage", "--any-size cannot go with manifests: their nodes and pods come from tables", {},
           "use it on a .kr file that declares its own symmetric types");
  }
  driver::Checker checker(files, arguments.options);
  ByProof method(arguments, supervisor, subject, checker, certificate.contents());
  std::optional<report::CheckReport> checked =
      decide_with_waivers(supervisor, words, subject, arguments, checker, &method);
  if (!checked) return Exit::BadInput;
  if (checked->result.properties.empty() && checked->result.stopped.empty()) {
    refuse("nothing-to-check", "there is no invariant to prove", {},
           fmt::format("use 'kuberace check' for {}", join(method.left_to_check)));
  }
  Delivery delivery = publish(arguments, report::ProofReport{std::move(*checked), method.left_to_check});
  certificate.add_to(delivery);
  return supervisor.outlet.close(delivery);
}

}  // namespace kr::cli
