#include "kernel/devices/pci.h"

#include "kernel/cpu/instructions.h"

namespace framewalk {
namespace {

constexpr uint16_t address_port = 0xCF8;
constexpr uint16_t data_port = 0xCFC;

constexpr uint8_t command_offset = 0x04;
constexpr uint8_t class_offset = 0x08;
constexpr uint8_t header_offset = 0x0C;
constexpr uint8_t first_address_offset = 0x10;

void select(PciFunction function, uint8_t offset) {
  constexpr uint32_t enabled = 1U << 31;
  write_port<uint32_t>(address_port, enabled | function.number << 8 | offset);
}

}  // namespace

uint32_t PciFunction::read(uint8_t offset) const {
  select(*this, offset);
  return read_port<uint32_t>(data_port);
}

void PciFunction::write(uint8_t offset, uint32_t value) const {
  select(*this, offset);
  write_port<uint32_t>(data_port, value);
}

std::optional<Address> PciFunction::memory_address() const {
  constexpr uint32_t is_port = 1 << 0;
  constexpr uint32_t is_64_bits = 1 << 2;
  const uint32_t low = read(first_address_offset);
  const Address high = (low & is_64_bits) != 0 ? read(first_address_offset + 4) : 0;
  const Address address = high << 32 | align_down(low, 16);
  return (low & is_port) == 0 && address != 0 ? std::optional(address) : std::nullopt;
}

void PciFunction::enable_for_polling() const {
  constexpr uint32_t memory_space = 1 << 1;
  constexpr uint32_t bus_master = 1 << 2;
  constexpr uint32_t no_interrupts = 1 << 10;
  const uint32_t command = read(command_offset) & 0xFFFF;
  write(command_offset, command | memory_space | bus_master | no_interrupts);
}

PciFunctions find_pci_functions(uint32_t kind) {
  constexpr uint32_t functions_per_device = 8;
  constexpr uint32_t has_several_functions = 1 << 23;
  PciFunctions found;
  for (uint32_t first = 0; first <= 0xFFFF; first += functions_per_device) {
    if (PciFunction{first}.identity() == UINT32_MAX) continue;
    const bool several = (PciFunction{first}.read(header_offset) & has_several_functions) != 0;
    for (uint32_t offset = 0; offset < (several ? functions_per_device : 1); offset++) {
      const PciFunction function{first + offset};
      if (function.read(class_offset) >> 8 == kind) found.add(function);
    }
  }
  return found;
}

}  // namespace framewalk
