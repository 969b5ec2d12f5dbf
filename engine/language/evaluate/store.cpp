#include "language/evaluate/store.hpp"

namespace kr::evaluate {
namespace {

std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

std::uint64_t hash_of_cell(const Column& column, Int cell, Int value) {
  return scramble(scramble(scramble(column.id + 1) + cell) + value);
}

// The order in which the compiled model has the cells of one variable, as near as matters.
auto place_of(const Write& write) {
  const Column& column = *write.column;
  const Int row = column.axes.empty() ? 0 : write.cell / column.axes[0].stride;
  return std::tuple(column.variable, row, column.id, write.cell);
}

}  // namespace

Range range_of(const Type* scalar) {
  constexpr Int kMostNames = Int{1} << 28;
  if (scalar->finite_scalar) return scalar->range;
  if (scalar->is(Kind::String) || scalar->is(Kind::Origin)) return {0, kMostNames};
  if (scalar->is(Kind::None)) return {0, 0};
  return {-core::kLargestInt, scalar->is(Kind::Duration) ? kUnbounded : core::kLargestInt};
}

void Readers::add(Reader& reader) {
  if (latest_ == &reader) {
    edges_.back().generation = reader.generation;
    return;
  }
  if (edges_.size() == edges_.capacity()) {
    std::erase_if(edges_, [](const Edge& edge) { return edge.generation != edge.reader->generation; });
    edges_.reserve(std::max<size_t>(2 * edges_.size(), 4));
  }
  edges_.push_back({&reader, reader.generation});
  latest_ = &reader;
}

void Readers::lapse() {
  for (const auto& [reader, generation] : edges_) {
    if (generation != reader->generation) continue;
    ++reader->generation;
    reader->valid = false;
    if (reader->on_lapse != nullptr) (*reader->on_lapse)(reader->key);
    reader->readers.lapse();
  }
  edges_.clear();
  latest_ = nullptr;
}

void Bucket::set(Int member, bool present) {
  const auto place = std::ranges::lower_bound(members, member);
  present ? members.insert(place, member) : members.erase(place);
  readers.lapse();
}

Bucket& Column::line(size_t axis, Int start) {
  Axis& along = axes[axis];
  if (along.lines) return (*along.lines)[start];
  auto& lines = along.lines.emplace();
  cells.each([&](Int cell, Int stored) {
    const Int index = along.index_at(cell);
    if (stored != 0) lines[cell - (index - along.lo) * along.stride].set(index, true);
  });
  return lines[start];
}

Column& Store::add(Column column) {
  for (size_t i = column.axes.size(); i-- > 0;) {
    Column::Axis& axis = column.axes[i];
    axis.stride = column.size;
    if (__builtin_mul_overflow(column.size, axis.count, &column.size))
      refuse("too-large", "'" + column.path[0] + "' has more than 2^63 elements");
  }
  column.first = first_of(column.type);
  column.range = range_of(column.type);
  column.id = static_cast<int>(columns_.size());
  column.cells = Sparse<Int>(column.size, column.role == Column::Role::Table);
  column.readers = Sparse<Readers>(column.size);
  return columns_.emplace_back(std::move(column));
}

Column& Store::earlier(Column& column) {
  if (column.earlier != nullptr) return *column.earlier;
  Column copy{.role = Column::Role::Earlier, .type = column.type, .path = column.path};
  for (const Column::Axis& axis : column.axes) copy.axes.push_back({axis.type, axis.lo, axis.count});
  column.earlier = &add(std::move(copy));
  column.earlier->cells = column.cells;
  rewind_earlier();
  return *column.earlier;
}

Column& Store::uses(const Type* symmetric) {
  static const Type counter{.kind = Kind::Int, .name = "int"};
  Column*& column = uses_[symmetric->symmetric];
  if (column == nullptr) {
    column = &add({.role = Column::Role::Uses,
                   .type = &counter,
                   .axes = {{symmetric, 0, symmetric->range.hi + 1}},
                   .path = {"uses", ""},
                   .bookkeeping = true});
  }
  return *column;
}

void Store::set(Column& column, Int cell, Int value) {
  const Int before = column.at(cell);
  if (before == value) return;
  column.cells[cell] = value - column.first;
  if (column.role == Column::Role::State)
    hash_ += hash_of_cell(column, cell, value) - hash_of_cell(column, cell, before);
  if (column.changes()) column.readers[cell].lapse();
  if (before != column.first && value != column.first) return;
  for (Column::Axis& axis : column.axes) {
    if (!axis.lines) continue;
    const Int index = axis.index_at(cell);
    (*axis.lines)[cell - (index - axis.lo) * axis.stride].set(index, value != column.first);
  }
}

void Store::write(Column& column, Int cell, Int value) {
  const Int before = column.at(cell);
  if (before == value) return;
  if (column.changes()) {
    journal_.push_back({&column, cell, before, value});
  } else {
    ++scratch_writes_;
  }
  set(column, cell, value);
}

void Store::rewind_earlier() {
  for (size_t i = journal_.size(); i-- > last_mark();) {
    const Write& write = journal_[i];
    if (write.column->earlier != nullptr) set(*write.column->earlier, write.cell, write.before);
  }
}

void Store::begin_step() {
  for (const Write& write : std::span(journal_).subspan(last_mark())) {
    if (write.column->earlier != nullptr) set(*write.column->earlier, write.cell, write.after);
  }
  marks_.push_back(journal_.size());
}

void Store::count_uses(const Write& write) {
  const auto count = [&](const Type* type, Int member, Int more) {
    if (type->symmetric < 0 || member < 0 || more == 0) return;
    Column& counts = uses(type);
    this->write(counts, member, counts.at(member) + more);
  };
  const Column& column = *write.column;
  count(column.type, write.before, -1);
  count(column.type, write.after, 1);
  const Int more = (write.before == column.first ? 1 : 0) - (write.after == column.first ? 1 : 0);
  for (const Column::Axis& axis : column.axes) count(axis.type, axis.index_at(write.cell), more);
}

void Store::count_uses() {
  for (; counted_ < journal_.size(); ++counted_) {
    if (const Write write = journal_[counted_]; write.column->role == Column::Role::State) count_uses(write);
  }
}

void Store::undo_step() {
  for (counted_ = last_mark(); journal_.size() > counted_; journal_.pop_back())
    set(*journal_.back().column, journal_.back().cell, journal_.back().before);
  marks_.pop_back();
  rewind_earlier();
}

void Store::forget_steps() {
  begin_step();
  counted_ = 0;
  journal_.clear();
  marks_.clear();
}

std::vector<Write> Store::changes(size_t from, size_t to) const {
  const auto start_of = [&](size_t step) {
    return journal_.begin() + static_cast<Int>(step < marks_.size() ? marks_[step] : journal_.size());
  };
  std::vector<Write> writes;
  std::copy_if(start_of(from), start_of(to), std::back_inserter(writes),
               [](const Write& write) { return write.column->role == Column::Role::State; });
  std::ranges::stable_sort(writes, {}, place_of);
  std::vector<Write> merged;
  for (const Write& write : writes) {
    if (merged.empty() || merged.back().column != write.column || merged.back().cell != write.cell)
      merged.push_back(write);
    merged.back().after = write.after;
  }
  std::erase_if(merged, [](const Write& write) { return write.before == write.after; });
  return merged;
}

}  // namespace kr::evaluate
