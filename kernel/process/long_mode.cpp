#include "kernel/process/long_mode.h"

#include <utility>

#include "kernel/cpu/features.h"
#include "kernel/memory/paging.h"
#include "kernel/process/context.h"

namespace framewalk {

// The 64-bit TSS holds only stack pointers (Intel SDM volume 3, "Task Management in 64-bit Mode").
struct [[gnu::packed]] LongModeTask {
  uint32_t reserved;
  std::array<uint32_t, 8> ring_stacks;
  uint64_t nmi_stack;
  std::array<uint16_t, 29> unused;
  uint16_t port_map;
};
static_assert(sizeof(LongModeTask) == 104);

extern "C" {
extern const TrapStubs trap_stubs_64;
extern const uint8_t syscall_entry[], syscall_entry_32[], page_directory_pointers[];
void switch_paging(uint32_t cr3, uint32_t efer);
alignas(128) constinit LongModeTask long_mode_task{};
}

namespace {

constexpr uint32_t efer_syscall = 1 << 0;
constexpr uint32_t efer_long_mode = 1 << 8;
constexpr uint32_t efer_long_mode_active = 1 << 10;

constexpr uint32_t syscall_selectors_msr = 0xC0000081;
constexpr uint32_t syscall_entry_msr = 0xC0000082;
constexpr uint32_t syscall_entry_32_msr = 0xC0000083;
constexpr uint32_t syscall_flag_mask_msr = 0xC0000084;
constexpr uint32_t fs_base_msr = 0xC0000100;
constexpr uint32_t gs_base_msr = 0xC0000101;

// The trap, interrupt, direction, nested-task and alignment flags.
constexpr uint32_t flags_cleared_by_syscall = 0x44700;

// A 32-bit gate, and the upper half of its handler's address.
struct WideGate {
  Gate low;
  uint64_t high;
};
static_assert(sizeof(WideGate) == 16);

constinit std::array<WideGate, vector_count> idt_64{};

// An NMI can come just after `syscall`, while RSP is still the program's.
alignas(16) constinit std::array<uint8_t, 256> nmi_stack{};
constexpr uint16_t use_nmi_stack = 1;

// The CPU marks a TSS as busy when it is loaded, and refuses to load one that is.
void reload_task(uint16_t slot) {
  constexpr uint64_t busy = uint64_t{1} << 41;
  gdt_slot(slot).bits &= ~busy;
  load_task_register(slot);
}

void switch_mode(uint32_t root, uint32_t efer) {
  uint64_t& low_memory = page_directories[0][0];
  const uint64_t programs = std::exchange(low_memory, page::present | page::large);
  flush_page_translations();
  switch_paging(root, efer);
  low_memory = programs;
  flush_page_translations();
}

uint32_t read_efer() { return static_cast<uint32_t>(read_msr(extended_features_msr)); }

}  // namespace

void init_long_mode() {
  for (uint32_t vector = 0; vector < vector_count; vector++) {
    idt_64[vector].low =
        interrupt_gate_to(trap_stubs_64, static_cast<Vector>(vector), selector::kernel_code_64);
  }
  idt_64[static_cast<size_t>(Vector::nmi)].low.flags |= use_nmi_stack;
  long_mode_task.nmi_stack = address_of(nmi_stack.end());
  long_mode_task.port_map = sizeof long_mode_task;
  gdt_slot(selector::task_state_64) =
      SegmentDescriptor::segment(SegmentType::task_state, 0, SegmentWidth::none,
                                 address_of(&long_mode_task), sizeof long_mode_task - 1);

  write_msr(syscall_selectors_msr, uint64_t{selector::kernel_code_64} << 32);
  write_msr(syscall_entry_msr, address_of(syscall_entry));
  write_msr(syscall_entry_32_msr, address_of(syscall_entry_32));
  write_msr(syscall_flag_mask_msr, flags_cleared_by_syscall);
}

void enter_long_mode(uint32_t root) {
  switch_mode(root, read_efer() | efer_long_mode | efer_syscall);
  reload_task(selector::task_state_64);
  load_idt({sizeof idt_64 - 1, address_of(&idt_64)});
}

void leave_long_mode() {
  switch_mode(physical_address_of(page_directory_pointers),
              read_efer() & ~(efer_long_mode | efer_long_mode_active | efer_syscall));
  reload_task(selector::task_state);
  load_kernel_idt();
}

void load_segment_bases(const Layout& layout) {
  write_msr(fs_base_msr, layout.fs_base);
  write_msr(gs_base_msr, layout.gs_base);
}

}  // namespace framewalk
