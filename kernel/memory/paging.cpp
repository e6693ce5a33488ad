#include "kernel/memory/paging.h"

#include "kernel/cpu/features.h"

namespace framewalk {

// Only their addresses mean anything. They come from linker.ld and boot/entry.asm.
extern "C" const uint8_t kernel_code_start[], kernel_code_end[], kernel_variables_start[],
    kernel_end[], kernel_stack_guard[], kernel_stack_bottom[], kernel_stack_top[];

namespace {

constexpr uint32_t first_window_slot = direct_map_size / large_page_size;

// The CPU's default table of memory types, but that `write_through` selects write-combining.
constexpr uint32_t page_attributes_msr = 0x277;
constexpr uint64_t page_attributes = 0x0007040600070106;

// The kernel lies in the first 8 MiB, which have small pages so that each can have its own rights.
alignas(page_size) constinit std::array<PageTable, 4> kernel_tables{};

PageTable& kernel_directory() { return page_directories.back(); }

uint64_t rights_of(uint32_t address) {
  if (kernel_stack_guard_page().contains(address)) return 0;
  const Range read_only{address_of(kernel_code_start), address_of(kernel_variables_start)};
  return read_only.contains(address) ? page::present : page::present | page::writable;
}

uint64_t flags_for(Caching caching) {
  constexpr uint64_t plain = page::present | page::writable | page::large;
  if (caching == Caching::memory) return plain;
  return plain | page::write_through | (caching == Caching::device ? page::uncached : 0);
}

// Whether each of the slots is free, or already holds the entry that is wanted there.
bool can_hold(std::span<const uint64_t> slots, uint64_t entry) {
  constexpr uint64_t accessed_and_dirty = 0x60;
  for (const uint64_t slot : slots) {
    if (slot != 0 && (slot & ~accessed_and_dirty) != entry) return false;
    entry += large_page_size;
  }
  return true;
}

class MappedMemory final : public PhysicalMemory {
 public:
  Bytes view(Range range) const override { return map_physical(range, Caching::memory); }
};

}  // namespace

void init_paging() {
  uint32_t physical = 0;
  for (size_t slot = 0; slot < kernel_tables.size(); slot++) {
    for (uint64_t& entry : kernel_tables[slot]) {
      entry = physical | rights_of(direct_map_start + physical);
      physical += page_size;
    }
    memory_barrier();  // This very code is mapped by the table: it must be whole before it is used.
    kernel_directory()[slot] =
        physical_address_of(&kernel_tables[slot]) | page::present | page::writable;
  }
  page_directories[0][0] = 0;
  if (cpu_has(Feature::page_attributes)) write_msr(page_attributes_msr, page_attributes);
  flush_page_translations();
}

MutableBytes map_physical(Range physical, Caching caching) {
  if (physical.empty() || physical.size() > direct_map_size || physical.high > page::address)
    return {};
  const auto size = static_cast<size_t>(physical.size());
  if (caching == Caching::memory && physical.high <= direct_map_size) {
    return {pointer_to(physical.low), size};
  }

  const uint64_t base = align_down(physical.low, large_page_size);
  const auto offset = static_cast<size_t>(physical.low - base);
  const size_t count = align_up(offset + size, large_page_size) / large_page_size;
  uint64_t entry = base | flags_for(caching);
  for (size_t first = first_window_slot; first + count <= kernel_directory().size(); first++) {
    const std::span slots = std::span(kernel_directory()).subspan(first, count);
    if (!can_hold(slots, entry)) continue;
    for (uint64_t& slot : slots) {
      slot = entry;
      entry += large_page_size;
    }
    flush_page_translations();
    return {reinterpret_cast<uint8_t*>(direct_map_start + first * large_page_size + offset), size};
  }
  return {};
}

const PhysicalMemory& physical_memory() {
  static constexpr MappedMemory memory;
  return memory;
}

Range kernel_code() { return {address_of(kernel_code_start), address_of(kernel_code_end)}; }
Range kernel_stack() { return {address_of(kernel_stack_bottom), address_of(kernel_stack_top)}; }
Range kernel_stack_guard_page() { return {address_of(kernel_stack_guard), kernel_stack().low}; }
uint32_t physical_end_of_kernel() { return physical_address_of(kernel_end); }

}  // namespace framewalk
