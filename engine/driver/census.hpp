// Watches each model being decided, for what its result does not say.
#pragma once

#include "driver/checker.hpp"
#include "driver/gate/findings.hpp"

namespace kr::driver {

class Census : public Method {
 public:
  // Decides by search. If `thorough`, it may search again to learn whether every offender has been named.
  explicit Census(bool thorough) : thorough_(thorough) {}
  explicit Census(Method& prover) : prover_(&prover) {}

  bool takes(const core::Property& property) override;
  [[nodiscard]] bool searches() const override { return prover_ == nullptr; }
  void see_outline(const core::Model& outline) override;
  check::Result decide(const Piece& piece, const check::Options& options, Budget& budget) override;

  // The properties that may have offenders which the result does not name.
  [[nodiscard]] gate::Gaps gaps(const check::Result& result) const;
  [[nodiscard]] const std::map<std::string, Site>& steps() const { return steps_; }
  [[nodiscard]] const std::map<std::string, std::string>& parameters() const { return parameters_; }

 private:
  std::string gap_in(const check::PropertyResult& found, bool limited, const core::Model& model, check::Options options,
                     Budget& budget) const;
  void note_steps(const check::Result& result, const core::Model& model);

  Method* prover_ = nullptr;
  bool thorough_ = false;
  gate::Gaps gaps_;
  std::map<std::string, Site> steps_;
  std::map<std::string, std::string> parameters_;
};

}  // namespace kr::driver
