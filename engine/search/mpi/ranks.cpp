#include "search/mpi/ranks.hpp"

#include "base/error.hpp"

#ifndef KUBERACE_MPI

namespace kr::mpi {

std::unique_ptr<search::Peers> join_ranks(Millis /*patience*/) {
  refuse("no-mpi", "--distributed cannot be honoured: this kuberace was built without MPI", {},
         "install libopenmpi-dev, and build it again");
}

}  // namespace kr::mpi

#else

#include <fmt/core.h>
#include <mpi.h>

#include <chrono>
#include <climits>
#include <thread>

namespace kr::mpi {
namespace {

using search::Parcel;

// MPI's own errors, a lost rank among them, end every rank with a failure: that is its default.
class Ranks final : public search::Peers {
 public:
  Ranks(int rank, int size, Millis patience) : Peers(rank, size), patience_(patience) {}
  ~Ranks() override { MPI_Finalize(); }

 protected:
  std::vector<Parcel> transport(std::vector<Parcel> parcels) override {
    std::vector<std::uint64_t> sending(size());
    std::vector<std::uint64_t> coming(size());
    std::ranges::transform(parcels, sending.begin(), &Parcel::size);
    std::vector<MPI_Request> requests(1);
    MPI_Ialltoall(sending.data(), 1, MPI_UINT64_T, coming.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD, requests.data());
    await(requests);

    std::vector<Parcel> arrived(size());
    for (int other = 0; other < static_cast<int>(size()); ++other) {
      if (static_cast<size_t>(other) == rank()) {
        arrived[other] = std::move(parcels[other]);
        continue;
      }
      if (std::max(sending[other], coming[other]) > INT_MAX)
        give_up("it has more to exchange at once than MPI can carry");
      arrived[other].resize(coming[other]);
      MPI_Irecv(arrived[other].data(), static_cast<int>(coming[other]), MPI_UINT64_T, other, 0, MPI_COMM_WORLD,
                &requests.emplace_back());
      MPI_Isend(parcels[other].data(), static_cast<int>(sending[other]), MPI_UINT64_T, other, 0, MPI_COMM_WORLD,
                &requests.emplace_back());
    }
    await(requests);
    return arrived;
  }

 private:
  // A rank that is frozen or cut off raises no error, so no wait is without an end.
  void await(std::vector<MPI_Request>& requests) const {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    for (int done = 0;
         MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE), done == 0;) {
      const auto waited = std::chrono::steady_clock::now() - start;
      if (waited > std::chrono::milliseconds(patience_))
        give_up("another has not answered for " + format_duration(patience_));
      waited < 5ms ? std::this_thread::yield() : std::this_thread::sleep_for(50us);
    }
    requests.clear();
  }

  void give_up(const std::string& why) const {
    constexpr int kInconclusive = 3;
    fmt::print(stderr, "inconclusive: rank {} ends the search, as {}\n", rank(), why);
    MPI_Abort(MPI_COMM_WORLD, kInconclusive);
  }

  Millis patience_;
};

}  // namespace

std::unique_ptr<search::Peers> join_ranks(Millis patience) {
  int threading = 0;
  int rank = 0;
  int size = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return std::make_unique<Ranks>(rank, size, patience);
}

}  // namespace kr::mpi

#endif
