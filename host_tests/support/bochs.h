// Boots an image in Bochs, whose CPU is stricter than QEMU's. Screen and keys go by serial.
//
//   Bochs pc(make_image(folder, {.boot_options = "lesson=locals tour=off"}));
//   pc.wait_for("step 0");
//   pc.type(" ");
#pragma once

#include "host_tests/support/emulated_pc.h"

namespace framewalk {

class Bochs : public EmulatedPc {
 public:
  explicit Bochs(const std::filesystem::path& image,
                 const std::string& cpu = "corei7_haswell_4770");

  ScreenText screen() override;

 private:
  void let_settle() override;
  void open_display();

  Descriptor display_;
  Descriptor serial_line_;  // Bochs's end, held open so that ours works before Bochs opens it.
};

}  // namespace framewalk
