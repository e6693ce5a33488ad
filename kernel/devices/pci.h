// The configuration space of PCI devices, by the two ports that every PC has for it.
#pragma once

#include <optional>

#include "lib/base/bounded_list.h"

namespace framewalk {

struct PciFunction {
  uint32_t number = 0;  // Bus, device and function in 8, 5 and 3 bits.

  uint32_t read(uint8_t offset) const;
  void write(uint8_t offset, uint32_t value) const;

  // The device's number in the upper half, and the vendor's in the lower.
  uint32_t identity() const { return read(0); }

  // Where the firmware put its first block of registers, if it did.
  std::optional<Address> memory_address() const;

  // Lets it answer at that address and reach memory by itself, but not interrupt.
  void enable_for_polling() const;
};

// `kind` is the class, the subclass and the programming interface, a byte each.
using PciFunctions = BoundedList<PciFunction, 8>;
PciFunctions find_pci_functions(uint32_t kind);

}  // namespace framewalk
