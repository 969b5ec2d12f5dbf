#include "report/render/panel.hpp"

#include <algorithm>

#include "report/render/frame.hpp"
#include "report/render/router.hpp"

namespace kr::drawing {
namespace {

constexpr int kPadding = 9;     // Inside a card, at its sides.
constexpr int kLining = 6;      // And at its top and bottom.
constexpr int kSpacing = 10;    // Between cards.
constexpr int kMargin = 30;     // Beside the outer lanes, for arrows.
constexpr int kLoopWidth = 22;  // For the arrow that leads back.
constexpr int kWaitHeight = 22;

}  // namespace

Panel::Panel(const Story& story, std::vector<std::string> colours, int width)
    : story_(&story), colours_(std::move(colours)) {
  constexpr int kNarrowestCard = 244;
  constexpr int kWidestCard = 330;
  constexpr int kGutter = 24;
  constexpr int kLeastPitch = 84;
  constexpr int kAroundNumber = 16;
  int number_width = width_of("00", kAside.font);
  for (const Row& row : story.rows) {
    left_ = std::max(left_, width_of(story.time(row), kLabel.font));
    number_width = std::max(number_width, width_of(Story::number(row), kAside.font));
  }
  left_ += number_width + kAroundNumber;
  const int loop_width = story.loop.empty() ? 0 : kLoopWidth;
  const int lanes = std::max(1, static_cast<int>(story.lanes.size()));
  const int room = width - left_ - loop_width - 2 * kMargin;
  // No two cards are level, so where lanes are many a card can reach over those beside its own.
  card_width_ = std::clamp((room + kGutter) / lanes - kGutter, kNarrowestCard, kWidestCard);
  pitch_ = lanes == 1 ? 0 : std::max(kLeastPitch, (room - card_width_) / (lanes - 1));
  right_ = left_ + 2 * kMargin + std::max(room, card_width_ + (lanes - 1) * pitch_);
  width_ = right_ + loop_width;

  name_width_ = lanes == 1 ? card_width_ : std::min(card_width_, pitch_ - 4);
  for (const std::string& lane : story.lanes) {
    names_.emplace_back(name_width_ - 6).add(lane, kLabel, "tinted middle");
    names_height_ = std::max(names_height_, names_.back().height() + 2 * kLining);
  }
  for (const Row& row : story.rows) {
    const int centre = row.kind == Row::Kind::Fold ? (left_ + right_) / 2 : lane_x(row.lane);
    cards_.push_back({centre - card_width_ / 2, 0, card_width_, std::max(kBody.leading, words_of(row).height())});
    cards_.back().height += 2 * kLining;
  }
}

int Panel::lane_x(size_t lane) const {
  return (left_ + right_) / 2 + (2 * static_cast<int>(lane) + 1 - static_cast<int>(story_->lanes.size())) * pitch_ / 2;
}

Paragraphs Panel::words_of(const Row& row) const {
  Paragraphs words(card_width_ - 2 * kPadding);
  if (row.kind == Row::Kind::Fold) {
    words.add("… " + row.text + " …", kAside, "middle");
    return words;
  }
  const bool is_refused = row.kind == Row::Kind::Refused;
  // A card that reaches the next lane's line must say whose it is.
  if (story_->lanes.size() > 1 && pitch_ < card_width_ / 2 + kPadding)
    words.add(story_->lanes[row.lane], kLabel, "tinted");
  words.add(row.text, row.violates ? kStrong : kBody, is_refused ? "struck" : "");
  for (const std::string& change : story_->brief_changes(row)) words.add(change, kChange);
  words.add(row.warning, kLabel, fmt::format("{} tinted", is_refused ? class_of(story_->tone) : "stale"));
  words.add(row.remark, kLabel, "neutral tinted");
  return words;
}

Millis Panel::wait_before(size_t row) const {
  const std::vector<Row>& rows = story_->rows;
  if (rows[row].kind != Row::Kind::Step || (row > 0 && rows[row - 1].kind != Row::Kind::Step)) return 0;
  return story_->step(rows[row]).time - (row == 0 ? 0 : story_->step(rows[row - 1]).time);
}

Paragraphs Panel::loop_words() const {
  Paragraphs words(right_ - 4 * kPadding);
  words.add(story_->loop, kLabel, "tinted");
  return words;
}

int Panel::room_above(size_t row) const {
  return kSpacing + (wait_before(row) > 0 ? kWaitHeight : 0) +
         (story_->rows[row].opens_loop ? loop_words().height() + 2 * kLining + kSpacing : 0);
}

int Panel::draw_loop(Canvas& canvas) const {
  const std::vector<Row>& rows = story_->rows;
  const size_t first = std::ranges::find_if(rows, &Row::opens_loop) - rows.begin();
  if (first == rows.size()) return 0;
  size_t last = first;
  while (last + 1 < rows.size() && rows[last + 1].in_loop) ++last;
  const int top = cards_[first].top - room_above(first) + kSpacing;
  const int bottom = cards_[last].bottom() + kSpacing;
  const Paragraphs words = loop_words();
  const Box label{-kLining, top, words.widest() + 2 * kPadding, words.height() + 2 * kLining};
  canvas.add(R"(<g class="loop {}">)", class_of(story_->tone));
  canvas.box({-kLining, top, right_ + kLining, bottom - top}, "region", 8);
  canvas.box(label, "paper", 8);
  canvas.box(label, "wash", 8);
  canvas.text({label.left + kPadding, top + kLining}, words);
  const int back = width_ - 2;
  const int leaves = cards_[last].bottom() - kLining;
  const int arrives = label.centre().y;
  canvas.line({{right_, leaves}, {back, leaves}, {back, arrives}, {label.right() + 2, arrives}}, "again", Tip::Arrow);
  canvas.add("</g>");
  return bottom;
}

void Panel::draw_names(Canvas& canvas, int top) const {
  for (size_t lane = 0; lane < names_.size(); ++lane) {
    const Box box{lane_x(lane) - name_width_ / 2, top, name_width_, names_height_};
    canvas.add(R"(<g class="lane {}">)", colours_[lane]);
    canvas.box(box, "paper");
    canvas.box(box, "name");
    canvas.text({lane_x(lane), top + (names_height_ - names_[lane].height()) / 2}, names_[lane]);
    canvas.add("</g>");
  }
}

void Panel::draw_time(Canvas& canvas, size_t row) const {
  const Row& shown = story_->rows[row];
  const Millis wait = wait_before(row);
  const bool follows_step = row > 0 && story_->rows[row - 1].kind == Row::Kind::Step;
  if (shown.kind != Row::Kind::Step || (wait == 0 && follows_step)) return;
  canvas.text({0, cards_[row].top + kLining + 13}, story_->time(shown), "label");
  if (wait == 0) return;
  const int level = cards_[row].top - (kWaitHeight + kSpacing) / 2;
  const std::string words = format_duration(wait) + " later";
  canvas.text({0, level + 4}, words, "aside");
  canvas.line({{width_of(words, kAside.font) + kLining, level}, {right_, level}}, "wait");
}

void Panel::draw_arrows(Canvas& canvas) const {
  const std::vector<Row>& rows = story_->rows;
  Router router(cards_, left_ + 2, right_ - 2);
  for (size_t to = 0; to < rows.size(); ++to) {
    if (rows[to].kind != Row::Kind::Step) continue;
    const trace::Step& step = story_->step(rows[to]);
    for (const bool arrives : {true, false}) {
      for (const size_t write : arrives ? step.delivers : step.lacks) {
        const std::optional<size_t> from = story_->row_of(write);
        if (!from) continue;
        canvas.line(router.route(*from, to), arrives ? "arrow " + colours_[rows[*from].lane] : "missed stale",
                    arrives ? Tip::Arrow : Tip::Cross);
      }
    }
  }
}

void Panel::draw_card(Canvas& canvas, size_t index) const {
  const Row& row = story_->rows[index];
  const Box& card = cards_[index];
  if (row.kind == Row::Kind::Fold) {
    canvas.box({left_, card.top, right_ - left_, card.height}, "paper fold");
    canvas.text({card.centre().x, card.top + kLining}, words_of(row));
    return;
  }
  const bool is_step = row.kind == Row::Kind::Step;
  std::string look = is_step && story_->step(row).delivers.empty() ? "card" : "card faint";
  if (!row.warning.empty())
    look = is_step ? "card marked stale" : fmt::format("card marked faint {}", class_of(story_->tone));
  if (row.violates) look = "card marked bad";
  canvas.add(R"(<g class="step {}" data-row="{}">)", colours_[row.lane], index);
  canvas.text({left_ - 6, card.top + kLining + 13}, Story::number(row), "aside end");
  canvas.box(card, "paper");
  canvas.box(card, look);
  canvas.dot({card.centre().x, card.top}, 3, "tinted");
  canvas.text({card.left + kPadding, card.top + kLining}, words_of(row));
  canvas.add("</g>");
}

int Panel::draw(Canvas& canvas) const {
  int bottom = (cards_.empty() ? names_at_.at(0) + names_height_ : cards_.back().bottom()) + kSpacing;
  for (size_t lane = 0; lane < names_.size(); ++lane)
    canvas.line({{lane_x(lane), names_at_.at(0)}, {lane_x(lane), bottom}}, "life " + colours_[lane]);
  bottom = std::max(bottom, draw_loop(canvas));
  for (size_t row = 0; row < cards_.size(); ++row) draw_time(canvas, row);
  for (const int top : names_at_) {
    if (top < bottom) draw_names(canvas, top);
  }
  draw_arrows(canvas);
  for (size_t row = 0; row < cards_.size(); ++row) draw_card(canvas, row);
  return bottom;
}

}  // namespace kr::drawing
