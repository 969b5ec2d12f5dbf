// What the commands share in reading their operands and setting out their answers.
#pragma once

#include "cli/prompt/session.hpp"
#include "runs/explore/survey.hpp"

namespace kr::prompt {

std::vector<std::string> words_of(const std::string& text);

// Gives the text to `read`, and if that refuses it, the text as explore::respell has it, and says so.
void in_right_spelling(Session& session, const std::string& text, const std::string& quantifier,
                       const std::function<void(const std::string&)>& read);

// In columns, as kubectl sets them. One that has more than `most` rows below its headings is cut short.
void add_table(report::Page& page, const explore::Rows& rows, std::string_view indent = "", size_t most = SIZE_MAX);

// The run's steps with your place among them, and the invariants that are false there.
void add_run(Session& session);
void add_place(Session& session);

struct Breach {
  std::string property;
  std::string outcome;
  std::optional<Origin> blamed;
};

// The checked invariants, the model's and the user's, that are false where the walk stands.
std::vector<Breach> breaches(const Session& session);

// As `check` has it by default. What the library's properties cannot tell apart, a typed one may.
constexpr std::string_view kMergedSteps = "detailed_pods=false";
bool merges_steps(const Stage& stage);

std::vector<std::string> assumptions_of(const Stage& stage);

// The model's own that `check` takes by default.
std::vector<std::string> default_properties(const Stage& stage);

}  // namespace kr::prompt
