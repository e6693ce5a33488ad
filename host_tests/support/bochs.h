// Boots an image in Bochs, whose CPU is stricter than QEMU's. Screen and keys go by serial.
//
//   Bochs pc(make_image(folder, {.boot_options = "lesson=locals tour=off"}));
//   pc.wait_for("step 0");
//   pc.type(" ");
#pragma once

#include "host_tests/support/emulated_pc.h"

namespace framewalk {

struct BochsOptions {
  std::string cpu = "corei7_haswell_4770";
  bool has_uefi = false;  // OVMF finds no display here, which the serial port does not mind.
};

class Bochs : public EmulatedPc {
 public:
  explicit Bochs(const std::filesystem::path& image, const BochsOptions& options = {});

 private:
  void let_settle() override;
  void keep_running() override;
  void open_display();

  Descriptor display_;
  Descriptor serial_line_;  // Bochs's end, held open so that ours works before Bochs opens it.
};

}  // namespace framewalk
