// The real image, on each firmware and from each medium, and on other CPUs and devices.
#include <gmock/gmock.h>

#include "host_tests/support/bochs.h"
#include "host_tests/support/machines.h"

namespace framewalk {
namespace {

struct Pc {
  std::string name;
  PcOptions options;
  std::vector<std::string> facts;
};

std::ostream& operator<<(std::ostream& out, const Pc& pc) { return out << pc.name; }

PcOptions uefi(Firmware firmware, Medium medium, std::vector<std::string> arguments = {},
               const std::string& machine = "q35") {
  return {.medium = medium,
          .firmware = firmware,
          .machine = machine,
          .memory_mib = 256,
          .more_arguments = std::move(arguments)};
}

PcOptions with_adapter(const std::string& device) {
  return uefi(Firmware::uefi_64, Medium::cd, {"-vga", "none", "-device", device});
}

std::vector<Pc> all_pcs() {
  using enum Firmware;
  using enum Medium;
  const std::vector<std::string> keyboard{"-device", "usb-kbd,bus=xhci.0,port=2"};
  return {
      {"BiosPcStick", {.medium = usb_stick, .memory_mib = 64}, {"BIOS", "VGA text"}},
      {"BiosQ35Cd", {.medium = cd, .machine = "q35"}, {"BIOS", "VGA text"}},
      {"BiosCirrus", {.medium = cd, .more_arguments = {"-vga", "cirrus"}}, {"VGA text"}},
      {"Bios8Gib", {.medium = cd, .cpu = "max", .memory_mib = 8192}, {"8192 MiB"}},
      {"BiosNoLegacyDevices",
       {.medium = usb_stick, .machine = q35_without_legacy_devices, .more_arguments = keyboard},
       {"no PS/2, serial, USB: 1 keyboard"}},
      {"Pentium3WithoutApic", {.medium = cd, .cpu = "pentium3,-apic"}, {"clock +PIT"}},
      {"Athlon", {.medium = cd, .cpu = "athlon"}, {"32-bit\n"}},
      {"Atom", {.medium = cd, .cpu = "n270"}, {"Atom"}},
      {"Epyc", {.medium = cd, .cpu = "EPYC-Milan,check=off"}, {"EPYC"}},
      {"Uefi64PcCd", uefi(uefi_64, cd, {}, "pc"), {"64-bit UEFI", "framebuffer"}},
      {"Uefi64Stick", uefi(uefi_64, usb_stick), {"64-bit UEFI", "PS/2, serial, USB: 0 keyboards"}},
      {"Uefi64NoLegacyDevices",
       uefi(uefi_64, usb_stick, keyboard, q35_without_legacy_devices),
       {"no PS/2, serial, USB: 1 keyboard"}},
      {"Uefi64SecondController",
       uefi(uefi_64, usb_stick,
            {"-device", "nec-usb-xhci,id=nec", "-device", "usb-kbd,bus=nec.0,usb_version=1"},
            "q35,i8042=off"),
       {"no PS/2, serial, USB: 1 keyboard"}},
      {"Uefi32Stick",
       uefi(uefi_32, usb_stick, keyboard, "q35,i8042=off,pit=off"),
       {"32-bit UEFI", "no PS/2, serial, USB: 1 keyboard"}},
      {"BochsDisplay", with_adapter("bochs-display"), {"framebuffer"}},
      {"Ramfb", with_adapter("ramfb"), {"framebuffer"}},
  };
}

using Matrix = testing::TestWithParam<Pc>;

TEST_P(Matrix, ShowsTheLessonAndAnswersKeys) {
  expect_to_work(GetParam().options, GetParam().facts);
}
INSTANTIATE_TEST_SUITE_P(, Matrix, testing::ValuesIn(all_pcs()), testing::PrintToStringParamName());

TEST(Display, Of4kShowsAReadableFont) {
  const TemporaryDirectory folder;
  PcOptions options = with_adapter("VGA,vgamem_mb=64");
  options.image = make_image(folder, {.video = "3840x2160"});
  expect_to_work(options, {"framebuffer 3840x2160x32 .* scale 4"});
}

TEST(BothWidths, RunInTurnUnder64BitUefi) {
  Qemu pc(uefi(Firmware::uefi_64, Medium::cd));
  expect_both_widths_in_turn(pc);
}

TEST(BothWidths, RunInTurnUnder32BitUefi) {
  Qemu pc(uefi(Firmware::uefi_32, Medium::cd));
  expect_both_widths_in_turn(pc);
}

void expect_both_widths_on_bochs(const BochsOptions& options) {
  const TemporaryDirectory folder;
  Bochs pc(make_image(folder,
                      {.programs = {"build/demos/sysv-arguments.elf", "build/demos/red-zone.elf"}}),
           options);
  if (options.has_uefi) {  // This firmware is slow here, so each stage has a wait of its own.
    pc.wait_until("the firmware to start", [&] { return !pc.serial_output().empty(); });
    pc.wait_for_serial("Booting");
  }
  expect_both_widths_in_turn(pc);
}

TEST(BothWidths, RunInTurnOnAnIntelAndAnAmdCpuOfBochs) {
  expect_both_widths_on_bochs({.cpu = "tigerlake"});
  expect_both_widths_on_bochs({.cpu = "ryzen"});
}

TEST(BothWidths, RunInTurnOnBochsUnderUefi) { expect_both_widths_on_bochs({.has_uefi = true}); }

// expand-down is there to show a difference between the two.
TEST(Bochs, GivesTheSameTraceForEveryLessonWithoutLibc) {
  std::vector<std::string> lessons;
  for (const auto& file : std::filesystem::directory_iterator("build/demos")) {
    const bool has_libc = file.file_size() > 512 * kib;
    const std::string name = file.path().stem();
    if (file.path().extension() == ".elf" && !has_libc && name != "expand-down") {
      lessons.push_back(name);
    }
  }
  std::ranges::sort(lessons);
  ASSERT_GE(lessons.size(), 25);
  expect_same_trace_on_bochs(lessons);
}

}  // namespace
}  // namespace framewalk
