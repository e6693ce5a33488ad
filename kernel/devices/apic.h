// The local APIC, for its timer (Intel SDM volume 3, "Advanced Programmable Interrupt Controller").
#pragma once

#include "kernel/devices/timer.h"

namespace framewalk {

// Null if the CPU has none. Once it is on, the APIC holds back every interrupt but its timer's.
const Timer* init_apic_timer();

// Does nothing while the APIC is not in use.
void end_apic_interrupt();

}  // namespace framewalk
