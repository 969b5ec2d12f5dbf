// GitHub's and GitLab's Markdown, for a comment on a pull request or a job's summary.
#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>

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

// Escapes do not stop a mention, a link or an emoji, so whatever could be more than words is set as code.
std::string as_words(const std::string& raw) {
  const std::string text = boost::trim_copy(printable(raw));
  const auto is_letter = [&](size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || (text[at] & 0x80) != 0);
  };
  const bool could_be_item = text.find_first_of(".)") == text.find_first_not_of("0123456789");
  bool plain = is_letter(0) && !could_be_item && text.find("www.") == std::string::npos;
  for (size_t at = 1; plain && at < text.size(); ++at) {
    if (text[at] == '_') {
      plain = is_letter(at - 1) && is_letter(at + 1);
    } else if (text[at] == ':') {
      plain = is_letter(at - 1) && text[at + 1] != '/';
    } else {
      plain = is_letter(at) || std::string_view(" ,.;()=/+-'\"?").find(text[at]) != std::string_view::npos;
    }
  }
  return plain || text.empty() ? text : as_code(text);
}

std::string as_cell(const std::string& markdown) { return boost::replace_all_copy(markdown, "|", "\\|"); }

std::string folded(const std::string& summary, const std::string& body, bool open) {
  return fmt::format("<details{}><summary>{}</summary>\n\n{}\n</details>\n\n", open ? " open" : "", summary, body);
}

std::string as_list(const std::vector<std::string>& lines) {
  std::string list;
  for (const std::string& line : lines) list += "- " + as_words(line) + '\n';
  return list;
}

// Pieces in the order of the page. If they do not all fit, the least urgent go.
class Comment {
 public:
  enum class Urgency : std::uint8_t { Verdict, Failure, Counterexample, Row, Background };

  void add(Urgency urgency, std::string text) { pieces_.emplace_back(urgency, std::move(text)); }

  void add(const Chapter& chapter) {
    const bool fails = std::ranges::any_of(chapter.cases, [](const Case& each) { return is_failing(each); });
    const Urgency frame = fails || !chapter.doubts.empty() ? Urgency::Verdict : Urgency::Row;
    if (!chapter.title.empty()) add(frame, "### " + as_words(chapter.title) + "\n\n");
    for (const std::string& doubt : chapter.doubts) add(frame, "> " + as_words(doubt) + "\n\n");
    if (!chapter.cases.empty()) {
      add(frame, "| Result | Property | Object | Detail |\n|---|---|---|---|\n");
      for (const Case& entry : chapter.cases) add(is_failing(entry) ? Urgency::Failure : Urgency::Row, row_of(entry));
      add(frame, "\n");
    }
    for (const Case& entry : chapter.cases) add_details(entry);
    for (const Chapter::Note& note : chapter.notes) {
      if (note.lines.empty()) continue;
      add(note.prominent ? Urgency::Row : Urgency::Background,
          note.prominent ? fmt::format("**{}**\n\n{}\n", note.title, as_list(note.lines))
                         : folded(note.title, as_list(note.lines), false));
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

  // A property's name is an identifier, and the label is ours, so the summary needs no escapes.
  void add_details(const Case& entry) {
    if (entry.standing > Case::Standing::Tolerated || std::ranges::count(entry.details, '\n') < 2) return;
    const std::string block =
        fmt::format("{0}text\n{1}\n{0}\n", fence_around(entry.details, 3), boost::trim_right_copy(entry.details));
    const bool open = is_failing(entry) && ++opened_ <= 3;
    add(is_failing(entry) ? Urgency::Counterexample : Urgency::Background,
        folded(fmt::format("<code>{}</code>: {}", entry.finding.property.name, entry.label), block, open));
  }

  std::vector<Piece> pieces_;
  int opened_ = 0;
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
