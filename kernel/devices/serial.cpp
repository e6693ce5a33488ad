#include "kernel/devices/serial.h"

#include <utility>

#include "kernel/cpu/instructions.h"

namespace framewalk {
namespace {

constexpr uint16_t com1 = 0x3F8;

enum class Register : uint16_t {
  data,
  interrupts,
  fifo,
  line_control,
  modem_control,
  line_status,
  divisor_low = data,  // These two while line_control has select_divisor.
  divisor_high = interrupts,
};

constexpr uint8_t select_divisor = 0x80;
constexpr uint8_t eight_bits_no_parity = 0x03;
constexpr uint8_t enable_fifo = 0xC1;
constexpr uint8_t fifo_is_enabled = 0xC0;
constexpr uint8_t terminal_ready = 0x03;
constexpr uint8_t has_data = 1 << 0;
constexpr uint8_t line_errors = 0x1C;
constexpr uint8_t ready_to_send = 1 << 5;
constexpr uint8_t nothing_there = 0xFF;

constinit size_t fifo_size = 0;  // 0 without a port.
constinit std::optional<uint8_t> early_byte;

uint8_t read(Register which) { return read_port<uint8_t>(com1 + static_cast<uint16_t>(which)); }
void write(Register which, uint8_t value) {
  write_port<uint8_t>(com1 + static_cast<uint16_t>(which), value);
}

}  // namespace

void init_serial() {
  if (read(Register::line_status) == nothing_there) return;
  write(Register::line_control, select_divisor);
  write(Register::divisor_low, 1);
  write(Register::divisor_high, 0);
  write(Register::line_control, eight_bits_no_parity);
  if (read(Register::line_control) != eight_bits_no_parity) return;
  write(Register::interrupts, 0);
  write(Register::modem_control, terminal_ready);

  // Turning the FIFO on empties the port, which may hold a key that was typed during boot.
  fifo_size = 1;
  early_byte = read_serial();
  write(Register::fifo, enable_fifo);
  if ((read(Register::fifo) & fifo_is_enabled) == fifo_is_enabled) fifo_size = 16;
}

bool has_serial() { return fifo_size > 0; }

std::optional<uint8_t> read_serial() {
  if (early_byte) return std::exchange(early_byte, std::nullopt);
  if (!has_serial()) return std::nullopt;
  const uint8_t status = read(Register::line_status);
  if ((status & has_data) == 0) return std::nullopt;
  const uint8_t byte = read(Register::data);
  // A port with no cable can pick up noise, which must not count as a key.
  return (status & line_errors) == 0 ? std::optional(byte) : std::nullopt;
}

size_t offer_to_serial(std::string_view bytes) {
  if (!has_serial()) return bytes.size();
  if ((read(Register::line_status) & ready_to_send) == 0) return 0;
  const std::string_view taken = bytes.substr(0, fifo_size);
  for (const char byte : taken) write(Register::data, static_cast<uint8_t>(byte));
  return taken.size();
}

void write_serial(std::string_view bytes) {
  constexpr uint32_t most_refusals = 20'000'000;
  for (uint32_t refusals = 0; !bytes.empty(); refusals++) {
    const size_t sent = offer_to_serial(bytes);
    bytes.remove_prefix(sent);
    if (sent > 0) refusals = 0;
    if (refusals == most_refusals) fifo_size = 0;  // Give the port up, so as to wait only once.
  }
}

}  // namespace framewalk
