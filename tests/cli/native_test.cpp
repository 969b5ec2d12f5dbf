// The C compiler's life, and where its output may be loaded from.
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>

#include "support/program.hpp"

namespace support::native {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

Words natively() { return {"check", SOURCE_ROOT "/tests/cli/counter.kr", "--backend", "native"}; }

Setup with_compiler(Folder& folder, const std::string& script) {
  return {.environment = {{"CC", "sh " + folder.write("cc.sh", script)}, {"XDG_CACHE_HOME", folder.path("cache")}}};
}

TEST_CASE("The C compiler ends with kuberace, however that ends, and leaves no files", "[native]") {
  Folder folder;
  REQUIRE(mkfifo(folder.path("alive").c_str(), S_IRWXU) == 0);
  Process process(natively(), with_compiler(folder, "sleep 100 >" + folder.path("alive") + "; true"));
  // It opens once the compiler's own child has, and hangs up once that has ended.
  pollfd alive{open(folder.path("alive").c_str(), O_RDONLY | O_CLOEXEC), POLLIN, 0};
  const int signal = GENERATE(SIGHUP, SIGKILL);
  process.signal(signal);
  CHECK(process.finish().status == (signal == SIGHUP ? 3 : 128 + signal));
  constexpr int kPatienceMs = 30'000;
  CHECK(poll(&alive, 1, kPatienceMs) == 1);
  close(alive.fd);
  CHECK(fs::is_empty(folder.path("cache/kuberace")));
}

TEST_CASE("The C compiler's memory counts against --max-memory", "[native]") {
  Folder folder;
  const Setup greedy = with_compiler(folder, "ulimit -v 1000000; head -c 2000000000 /dev/zero | tail");
  CHECK_THAT(report_of(natively() + split("--max-memory 300Mi"), 3, greedy).at("stopped"), Contains("--max-memory"));
}

TEST_CASE("Native code is not loaded from where others can write", "[native]") {
  Folder folder;
  fs::create_directories(folder.path("links"));
  fs::create_directories(folder.path("home/cache"));
  for (const char* name : {"links", "home", "home/cache"}) fs::permissions(folder.path(name), fs::perms::owner_all);
  fs::create_symlink("../home/cache", folder.path("links/cache"));
  const Setup compiling{.environment = {{"CC", ""}, {"XDG_CACHE_HOME", folder.path("links/cache")}}};
  Setup only_cached = compiling;
  only_cached.environment["PATH"] = folder.path();
  report_of(natively(), 0, compiling);
  report_of(natively(), 0, only_cached);

  using enum fs::perms;
  const fs::path entry = *fs::directory_iterator(folder.path("home/cache/kuberace"));
  const auto open_up = [](const fs::path& path, fs::perms more) { fs::permissions(path, more, fs::perm_options::add); };
  SECTION("the file") { open_up(entry, others_write); }
  SECTION("its folder, by the group") { open_up(entry.parent_path(), group_write); }
  SECTION("its folder, though that is sticky") { open_up(entry.parent_path(), others_write | sticky_bit); }
  SECTION("a folder above it") { open_up(folder.path("home"), others_write); }
  SECTION("the folder of a link on the way") { open_up(folder.path("links"), others_write); }
  SECTION("the folder that the entry links to") {
    fs::create_directory(folder.path("open"));
    open_up(folder.path("open"), others_write);
    fs::rename(entry, folder.path("open/code.so"));
    fs::create_symlink(folder.path("open/code.so"), entry);
  }
  CHECK_THAT(refusal_of(natively(), only_cached), Contains("no-native-code"));
  CHECK(report_of(natively(), 0, compiling).at("stats").at("backend") == "native");
}

}  // namespace
}  // namespace support::native
