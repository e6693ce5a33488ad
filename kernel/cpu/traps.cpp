#include "kernel/cpu/traps.h"

#include "kernel/clock.h"
#include "kernel/cpu/gdt.h"
#include "kernel/cpu/instructions.h"
#include "kernel/devices/apic.h"
#include "kernel/memory/paging.h"
#include "kernel/panic.h"

namespace framewalk {

constexpr uint32_t vector_count = 256;
extern "C" const std::array<std::array<uint8_t, 16>, vector_count> trap_stubs;

namespace {

// An entry of the IDT (Intel SDM volume 3, "IDT Descriptors").
struct Gate {
  uint16_t offset_low;
  uint16_t selector;
  uint16_t flags;
  uint16_t offset_high;
};
static_assert(sizeof(Gate) == 8);

constexpr uint16_t interrupt_gate = 0x8E00;
constexpr uint16_t task_gate = 0x8500;
constexpr uint16_t open_to_ring_3 = 0x6000;

constinit std::array<Gate, vector_count> idt{};
constinit uint32_t stray_interrupts = 0;

Gate gate_for(Vector vector) {
  if (vector == Vector::double_fault) return {0, selector::double_fault_task, task_gate, 0};
  const bool programs_may_raise =
      vector == Vector::system_call || vector == Vector::breakpoint || vector == Vector::overflow;
  const uint32_t stub = address_of(&trap_stubs[static_cast<uint32_t>(vector)]);
  return {static_cast<uint16_t>(stub), selector::kernel_code,
          programs_may_raise ? uint16_t{interrupt_gate | open_to_ring_3} : interrupt_gate,
          static_cast<uint16_t>(stub >> 16)};
}

bool comes_from_a_device(Vector vector) {
  return vector == Vector::nmi || (vector >= Vector::pit && vector != Vector::system_call);
}

void handle_interrupt(Vector vector) {
  if (vector == Vector::apic_timer || vector == Vector::pit) return handle_clock_interrupt();
  stray_interrupts++;
  if (vector != Vector::nmi) end_apic_interrupt();
}

[[noreturn]] void panic_at(const TrapFrame& frame) {
  Text<80> cause;
  if (frame.vector == Vector::page_fault) {
    cause.add("page fault at address {}", Hex{read_control_register<2>(), 8});
  } else {
    cause.add("CPU exception {}, error code {}", static_cast<uint32_t>(frame.vector),
              Hex{frame.error_code});
  }
  // Within ring 0 the CPU stays on the same stack, so the old ESP is where the frame ends.
  panic(cause, {frame.eip, address_of(&frame.esp), frame.ebp});
}

}  // namespace

void init_traps() {
  for (uint32_t vector = 0; vector < vector_count; vector++) {
    idt[vector] = gate_for(static_cast<Vector>(vector));
  }
  load_idt({sizeof idt - 1, address_of(&idt)});
}

void handle_trap(TrapFrame& frame) {
  if (comes_from_a_device(frame.vector)) return handle_interrupt(frame.vector);
  panic_at(frame);
}

extern "C" [[noreturn]] void handle_double_fault() {
  const TaskState& faulted = kernel_task();
  const bool overflowed = kernel_stack_guard_page().contains(read_control_register<2>());
  panic(overflowed ? "the kernel's stack overflowed into its guard page" : "double fault",
        {faulted.eip, faulted.esp, faulted.ebp});
}

void describe_stray_interrupts(TextWriter out) {
  if (stray_interrupts > 0) out.add("; {}", Count{stray_interrupts, "stray interrupt"});
}

}  // namespace framewalk
