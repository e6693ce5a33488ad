// The first serial port, a 16550 UART at 115200 baud, polled. Without one, all of this does
// nothing.
#pragma once

#include <optional>
#include <string_view>

#include "lib/base/types.h"

namespace framewalk {

void init_serial();
bool has_serial();

std::optional<uint8_t> read_serial();

// Sends as much as the port takes without a wait, and returns how much that was.
size_t offer_to_serial(std::string_view bytes);

// Sends all of it, unless the port stays busy for seconds. It needs no clock, so a panic can use
// it.
void write_serial(std::string_view bytes);

}  // namespace framewalk
