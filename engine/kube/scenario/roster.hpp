// The objects that waivers can name.
#pragma once

#include "kube/scenario/subject.hpp"

namespace kr::kube {

class Roster {
 public:
  explicit Roster(const Subject& subject);

  // The one object that KIND/NAME or KIND/NAMESPACE/NAME means. Throws InputError: with the code unknown-object if
  // there is none, and with another if the reference is malformed or could mean several.
  [[nodiscard]] Origin find(const Setting& reference) const;

  // Objects that have only a generateName, and share it with another.
  [[nodiscard]] const std::vector<Origin>& namesakes() const { return namesakes_; }

 private:
  std::vector<Origin> objects_;
  std::vector<Origin> namesakes_;
};

}  // namespace kr::kube
