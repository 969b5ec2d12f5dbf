// A proof's obligations as SMT-LIB, for any solver to check: it must answer unsat to each.
#pragma once

#include <string>
#include <string_view>

namespace z3 {
class expr;
}

namespace kr::smt {

class Certificate {
 public:
  void remark(std::string_view text);
  // `refutation` is what would have to be satisfiable for the claim to be false.
  void add(std::string_view claim, const z3::expr& refutation, std::string_view options = {});
  void append(const Certificate& more);

  [[nodiscard]] size_t obligations() const { return obligations_; }
  [[nodiscard]] std::string text() const;

 private:
  std::string body_;
  size_t obligations_ = 0;
};

}  // namespace kr::smt
