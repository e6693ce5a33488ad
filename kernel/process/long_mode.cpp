#include "kernel/process/long_mode.h"

#include <algorithm>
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
extern const uint8_t syscall_entry[], syscall_entry_32[], ignore_nmi_32[], ignore_nmi_64[],
    page_directory_pointers[];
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

// An NMI can also come in the middle of a change of mode. Its gate is at byte 16 of a 32-bit IDT
// and at byte 32 of a 64-bit one, so this one table serves before and after.
constinit std::array<Gate, 6> bridge_idt{};
constexpr size_t nmi_gate_32 = static_cast<size_t>(Vector::nmi);
constexpr size_t nmi_gate_64 = 2 * nmi_gate_32;

// While one of these lives, paging may go off: the kernel also appears at its physical addresses,
// and the CPU looks for its tables there. Load an IDT before it ends.
class Bridge {
 public:
  Bridge() {
    for (uint32_t index = 0; index < displaced_.size(); index++) {
      const uint64_t same_place =
          (index * large_page_size) | page::present | page::writable | page::large;
      displaced_[index] = std::exchange(page_directories[0][index], same_place);
    }
    flush_page_translations();
    load_gdt_register({gdt_.limit, gdt_.base - direct_map_start});
    load_idt({sizeof bridge_idt - 1, physical_address_of(&bridge_idt)});
  }

  ~Bridge() {
    load_gdt_register(gdt_);
    std::ranges::copy(displaced_, page_directories[0].begin());
    flush_page_translations();
  }

 private:
  static constexpr uint32_t kernel_limit = 8 * mib;  // linker.ld sees to it.

  TableRegister gdt_ = read_gdt_register();
  std::array<uint64_t, kernel_limit / large_page_size> displaced_;
};

uint32_t read_efer() { return static_cast<uint32_t>(read_msr(extended_features_msr)); }

}  // namespace

void init_long_mode() {
  for (uint32_t vector = 0; vector < vector_count; vector++) {
    idt_64[vector].low =
        interrupt_gate_to(trap_stubs_64, static_cast<Vector>(vector), selector::kernel_code_64);
  }
  idt_64[static_cast<size_t>(Vector::nmi)].low.flags |= use_nmi_stack;
  bridge_idt[nmi_gate_32] = interrupt_gate_at(address_of(ignore_nmi_32), selector::kernel_code);
  bridge_idt[nmi_gate_64] = interrupt_gate_at(address_of(ignore_nmi_64), selector::kernel_code_64);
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
  const Bridge bridge;
  switch_paging(root, read_efer() | efer_long_mode | efer_syscall);
  reload_task(selector::task_state_64);
  load_idt({sizeof idt_64 - 1, address_of(&idt_64)});
}

void leave_long_mode() {
  const Bridge bridge;
  switch_paging(physical_address_of(page_directory_pointers),
                read_efer() & ~(efer_long_mode | efer_long_mode_active | efer_syscall));
  reload_task(selector::task_state);
  load_kernel_idt();
}

void load_segment_bases(const Layout& layout) {
  write_msr(fs_base_msr, layout.fs_base);
  write_msr(gs_base_msr, layout.gs_base);
}

}  // namespace framewalk
