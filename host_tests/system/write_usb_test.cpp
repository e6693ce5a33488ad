// The script behind `make usb`. Its disks are regular files that a made-up lsblk calls disks.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tools/support/files.h"
#include "tools/support/subprocess.h"
#include "tools/support/temporary_directory.h"

namespace framewalk {
namespace {

using testing::HasSubstr;
using testing::Not;

struct Disk {
  std::string name = "stick";
  std::string parent{};
  std::string type = "disk";
  uint64_t size = 8'000'000'000;
  bool removable = true;
  bool read_only = false;
  std::string mount_point{};
};

class WriteUsb : public testing::Test {
 protected:
  WriteUsb() {
    for (size_t line = 0; image_.size() < 3 * mib / 2; line++)
      image_ += std::to_string(line) + '\n';
    write_file(path("image"), image_);
    add_program("lsblk", "cat \"${0%/*}/listing\"");
    list({});
  }

  std::string path(const std::string& name) const {
    return name.empty() ? "" : canonical(folder_.path()) / name;
  }

  void add_program(const std::string& name, const std::string& script) {
    write_file(path(name), as_bytes("#!/bin/sh\n" + script + '\n'), FileMode::executable);
  }

  void list(const std::vector<Disk>& disks) {
    std::string listing;
    for (const Disk& disk : disks) {
      write_file(path(disk.name), "old");
      listing += fmt::format(R"(NAME="{}" PKNAME="{}" TYPE="{}" SIZE="{}" RM="{:d}" RO="{:d}" )"
                             R"(MOUNTPOINT="{}" VENDOR="Acme    " MODEL="Pocket Drive")"
                             "\n",
                             path(disk.name), path(disk.parent), disk.type, disk.size,
                             disk.removable, disk.read_only, disk.mount_point);
    }
    write_file(path("listing"), listing);
  }

  Outcome run(const std::string& device, std::string_view answer = "yes\n") {
    return run_command({.arguments = {"tools/write_usb.sh", path("image"), path(device)},
                        .environment = {"PATH=" + folder_.path().string() + ':' + getenv("PATH")}},
                       std::chrono::seconds(60), answer);
  }

  void expect_refusal(const std::string& device, const std::string& reason,
                      std::string_view answer = "yes\n") {
    const Outcome outcome = run(device, answer);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr(reason));
    EXPECT_EQ(read_text_file(path(device)).substr(0, 9), "old") << reason;
  }

  TemporaryDirectory folder_;
  std::string image_;
};

TEST_F(WriteUsb, ShowsModelAndSizeAndThenWritesTheDisk) {
  list({{}, {.name = "stick1", .parent = "stick", .type = "part"}});
  const Outcome outcome = run("stick");
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_THAT(outcome.output, HasSubstr("stick: Acme Pocket Drive, 8.0GB\n"));
  EXPECT_THAT(outcome.output, HasSubstr("Written and verified."));
  EXPECT_TRUE(read_text_file(path("stick")) == image_);
}

TEST_F(WriteUsb, WritesARegularFileWhateverItsName) {
  const std::string name = "my stick's $(copy) *.img";
  write_file(path(name), "old");
  EXPECT_EQ(run(name, "Yes\r\n").status, 0);
  EXPECT_TRUE(read_text_file(path(name)) == image_);
}

TEST_F(WriteUsb, WritesNothingWithoutAYes) {
  list({{}});
  for (const char* answer : {"no\n", "\n", "", "yesterday\n"}) {
    expect_refusal("stick", "nothing was written", answer);
  }
}

TEST_F(WriteUsb, RefusesWhatIsNotAWholeWritableRemovableDiskOfEnoughSize) {
  list({{},
        {.name = "stick1", .parent = "stick", .type = "part"},
        {.name = "system", .removable = false},
        {.name = "dvd", .type = "rom"},
        {.name = "locked", .read_only = true},
        {.name = "floppy", .size = 1'474'560}});
  expect_refusal("stick1", "is a partition; name the whole disk, " + path("stick"));
  expect_refusal("system", "is not removable");
  expect_refusal("dvd", "is not a disk");
  expect_refusal("locked", "is write-protected");
  expect_refusal("floppy", "is too small: it holds 1.5MB, and the image is 1.6MB");
}

TEST_F(WriteUsb, RefusesADiskThatIsInUse) {
  list({{.mount_point = "/media/whole"}});
  expect_refusal("stick", "stick is mounted on /media/whole");
  list(
      {{}, {.name = "stick2", .parent = "stick", .type = "part", .mount_point = "/media/My Work"}});
  expect_refusal("stick", "stick2 is mounted on /media/My Work");
  list({{}, {.name = "stick1", .parent = "stick", .type = "part", .mount_point = "[SWAP]"}});
  expect_refusal("stick", "in use as swap space");
  list({{},
        {.name = "stick1", .parent = "stick", .type = "part"},
        {.name = "vault", .parent = "stick1", .type = "crypt"}});
  expect_refusal("stick", "stick1 is in use by " + path("vault"));
}

TEST_F(WriteUsb, JudgesALinkByWhatItPointsTo) {
  list({{.name = "system", .removable = false}});
  std::filesystem::create_symlink(path("system"), path("by-id"));
  expect_refusal("by-id", "is not removable");
}

TEST_F(WriteUsb, RefusesADiskThatWasMountedWhileItAsked) {
  list({{.mount_point = "/media/late"}});
  std::filesystem::rename(path("listing"), path("later"));
  list({{}});
  add_program("lsblk", "cd \"${0%/*}\"; cat listing; cp later listing");
  expect_refusal("stick", "is mounted on /media/late");
}

TEST_F(WriteUsb, RefusesAMistypedNameAndTheImageItself) {
  EXPECT_THAT(run("stock").errors, HasSubstr("neither a disk nor an existing regular file"));
  EXPECT_FALSE(std::filesystem::exists(path("stock")));
  EXPECT_THAT(run("image").errors, HasSubstr("is the image itself"));
  EXPECT_TRUE(read_text_file(path("image")) == image_);
}

TEST_F(WriteUsb, NoticesAStickThatDoesNotKeepWhatWasWritten) {
  list({{}});
  add_program("dd", R"(case "$*" in *of=*) ;; *) PATH=${PATH#*:} exec dd "$@" ;; esac)");
  expect_refusal("stick", "what was read back differs");
}

TEST_F(WriteUsb, ListsOnlyRemovableDisksWithoutADevice) {
  EXPECT_THAT(run("").output, HasSubstr("There is no removable disk"));
  list({{}, {.name = "system", .removable = false}, {.name = "busy", .mount_point = "/mnt"}});
  const Outcome outcome = run("");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.output, HasSubstr("stick: Acme Pocket Drive, 8.0GB\n"));
  EXPECT_THAT(outcome.output, HasSubstr("busy is mounted on /mnt"));
  EXPECT_THAT(outcome.output, Not(HasSubstr("system")));
}

}  // namespace
}  // namespace framewalk
