// GitHub's and GitLab's Markdown, for a comment on a pull request or a job's summary.
#include <fmt/core.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <utility>

#include "base/text.hpp"
#include "report/digest.hpp"

namespace kr::report {
namespace {

// GitHub refuses a comment of more than 65,536 characters.
constexpr size_t kLongestComment = 60'000;

std::string fence_around(std::string_view text, size_t least) {
  size_t run = 0;
  for (const char letter : text) {
    run = letter == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  std::string fence(least, '`');
  return fence;
}

std::string as_code(const std::string& text) {
  const std::string fence = fence_around(text, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", printable(text));
}

// Escapes do not stop a mention, a link or an emoji.
bool is_only_a_word(const std::string& word) {
  const auto is_letter = [&](size_t at) {
    return at < word.size() && (std::isalnum(static_cast<unsigned char>(word[at])) != 0 || (word[at] & 0x80) != 0);
  };
  bool plain = word.find("www.") == std::string::npos;
  for (size_t at = 0; plain && at < word.size(); ++at) {
    if (word[at] == '_') {
      plain = is_letter(at - 1) && is_letter(at + 1);
    } else if (word[at] == ':') {
      plain = at + 1 == word.size() ? word.find(':') == at : is_letter(at - 1) && is_letter(at + 1);
    } else {
      plain = is_letter(at) || std::string_view(",.;()=/+-'\"?%").find(word[at]) != std::string_view::npos;
    }
  }
  return plain;
}

// Whatever could be more than words is set as code, and so is a value in brackets, whole.
std::string as_words(const std::string& raw) {
  std::vector<std::string> words;
  boost::split(words, boost::trim_copy(printable(raw)), boost::is_any_of(" "), boost::token_compress_on);
  std::vector<std::string> parts;
  std::ptrdiff_t depth = 0;
  std::vector<std::string> code;
  const auto end_code = [&] {
    if (!code.empty()) parts.push_back(as_code(join(std::exchange(code, {}), " ")));
  };
  for (const std::string& word : words) {
    const bool could_start_a_block = &word == words.data() && !word.empty() &&
                                     (std::ispunct(static_cast<unsigned char>(word[0])) != 0 ||
                                      word.find_first_of(".)") == word.find_first_not_of("0123456789"));
    const bool is_in_code = depth > 0 || could_start_a_block || !is_only_a_word(word);
    for (const char letter : word)
      depth += letter == '{' || letter == '[' ? 1 : letter == '}' || letter == ']' ? -1 : 0;
    if (!is_in_code) end_code();
    (is_in_code ? code : parts).push_back(word);
  }
  end_code();
  return join(parts, " ");
}

std::string as_cell(const std::string& markdown) { return boost::replace_all_copy(markdown, "|", "\\|"); }

std::string folded(const std::string& summary, const std::string& body) {
  return fmt::format("<details><summary>{}</summary>\n\n{}\n</details>\n\n", summary, body);
}

std::string as_list(const std::vector<std::string>& lines) {
  std::string list;
  for (const std::string& line : lines) list += "- " + as_words(line) + '\n';
  return list;
}

std::string as_list(const std::vector<Fact>& facts) {
  std::string list;
  for (const Fact& fact : facts) {
    list += fmt::format("- {}{}\n", fact.label.empty() ? "" : "**" + fact.label + ":** ", as_words(fact.text));
    for (const std::string& item : fact.items) list += "  - " + as_words(item) + '\n';
  }
  return list;
}

std::string as_block(const std::string& text) {
  return fmt::format("{0}text\n{1}\n{0}\n", fence_around(text, 3), boost::trim_right_copy(text));
}

// Pieces in the order of the page. If they do not all fit, the least urgent go.
class Comment {
 public:
  enum class Urgency : std::uint8_t { Verdict, Failure, Cause, Row, Counterexample, Background };

  void add(Urgency urgency, std::string text) { pieces_.emplace_back(urgency, std::move(text)); }

  void add(const Chapter& chapter) {
    const bool fails = std::ranges::any_of(chapter.cases, [](const Case& each) { return is_failing(each); });
    const Urgency frame = fails || !chapter.doubts.empty() ? Urgency::Verdict : Urgency::Row;
    if (!chapter.title.empty()) add(frame, "### " + as_words(chapter.title) + "\n\n");
    for (const std::string& doubt : chapter.doubts) add(frame, "> " + as_words(doubt) + "\n\n");
    add_findings(chapter);
    add_table(chapter, frame);
    for (const Case& entry : chapter.cases) add_details(entry);
    if (!chapter.questions.empty()) add(Urgency::Row, "It asked about " + chapter.questions + ".\n\n");
    std::vector<std::string> advice;
    for (const Case& entry : chapter.cases) {
      if (entry.standing == Case::Standing::Advised && !entry.is_an_echo && !entry.finding.property.timelines.empty())
        advice.push_back(entry.gist);
    }
    if (!advice.empty()) add(Urgency::Row, folded(fmt::format("Advice ({})", advice.size()), as_list(advice)));
    for (const Chapter::Note& note : chapter.notes) {
      if (note.lines.empty()) continue;
      add(note.prominent ? Urgency::Row : Urgency::Background,
          note.prominent ? fmt::format("**{}**\n\n{}\n", note.title, as_list(note.lines))
                         : folded(note.title, as_list(note.lines)));
    }
  }

  [[nodiscard]] std::string text() const {
    std::vector<const Piece*> by_urgency;
    by_urgency.reserve(pieces_.size());
    for (const Piece& piece : pieces_) by_urgency.push_back(&piece);
    std::ranges::stable_sort(by_urgency, {}, &Piece::first);
    std::vector<const Piece*> kept;
    size_t size = 0;
    for (const Piece* piece : by_urgency) {
      if (size + piece->second.size() > kLongestComment) continue;
      size += piece->second.size();
      kept.push_back(piece);
    }
    std::ranges::sort(kept);
    std::string page;
    for (const Piece* piece : kept) page += piece->second;
    if (kept.size() < pieces_.size()) page += "\nThis is cut to fit a comment. The other formats have all of it.";
    return boost::trim_right_copy(page) + '\n';
  }

 private:
  using Piece = std::pair<Urgency, std::string>;

  static bool is_failing(const Case& entry) { return entry.standing <= Case::Standing::Open; }

  static std::string row_of(const Case& entry) {
    const std::optional<Origin>& object = entry.finding.object;
    return fmt::format("| {0}{1}{0} | {2} | {3} | {4} |\n", is_failing(entry) ? "**" : "", entry.label,
                       as_cell(as_code(entry.finding.property.name)),
                       object ? as_cell(as_code(gate::reference_to(*object))) : "", as_cell(as_words(entry.gist)));
  }

  static bool is_told(const Case& entry) {
    return entry.standing == Case::Standing::Failed && (entry.telling || entry.is_an_echo);
  }

  // Past the first few, all but the consequence is folded, so that the list can be read down.
  void add_findings(const Chapter& chapter) {
    constexpr size_t kMostUnfolded = 3;
    size_t number = 0;
    for (const Case& entry : chapter.cases) {
      if (!is_told(entry) || !entry.telling) continue;
      const Telling& telling = *entry.telling;
      const std::string facts = telling.facts.empty() ? "" : as_list(telling.facts) + '\n';
      add(Urgency::Failure,
          fmt::format("**{}. {}**\n\n", ++number, as_words(gate::without_places(telling.consequence))));
      if (!facts.empty()) add(Urgency::Cause, number <= kMostUnfolded ? facts : folded("Cause and remedy", facts));
      add(Urgency::Counterexample,
          folded(fmt::format("Timeline: <code>{}</code>", entry.finding.property.name), as_block(telling.timeline)));
    }
  }

  // A review has too many properties to list those that hold.
  void add_table(const Chapter& chapter, Urgency frame) {
    std::vector<const Case*> rows;
    for (const Case& entry : chapter.cases) {
      const bool is_news = entry.standing <= Case::Standing::Tolerated || entry.label == "fixed";
      if (!is_told(entry) && (chapter.questions.empty() || (is_news && !entry.is_an_echo))) rows.push_back(&entry);
    }
    if (rows.empty()) return;
    add(frame, "| Result | Property | Object | Detail |\n|---|---|---|---|\n");
    for (const Case* entry : rows) add(is_failing(*entry) ? Urgency::Failure : Urgency::Row, row_of(*entry));
    add(frame, "\n");
  }

  // A property's name is an identifier, and the label is ours, so the summary needs no escapes.
  void add_details(const Case& entry) {
    if (is_told(entry) || entry.standing > Case::Standing::Tolerated || std::ranges::count(entry.details, '\n') < 2)
      return;
    add(is_failing(entry) ? Urgency::Counterexample : Urgency::Background,
        folded(fmt::format("<code>{}</code>: {}", entry.finding.property.name, entry.label), as_block(entry.details)));
  }

  std::vector<Piece> pieces_;
};

}  // namespace

std::string to_markdown(const Digest& digest) {
  using enum Comment::Urgency;
  Comment comment;
  comment.add(Verdict, fmt::format("## kuberace {} {}\n\n", digest.command, digest.headline));
  for (const std::string& warning : digest.warnings) comment.add(Row, "> **Warning:** " + as_words(warning) + "\n\n");
  for (const Chapter& chapter : digest.chapters) comment.add(chapter);
  return comment.text();
}

}  // namespace kr::report
