#include "kernel/devices/terminal.h"

#include "kernel/devices/serial.h"

namespace framewalk {

bool SerialTerminal::catch_up(const Grid& picture) {
  constexpr Milliseconds patience = 20;
  bool has_sent = false;
  while (has_serial()) {
    if (sent_ == piece_.size()) {
      piece_ = encoder_.next(picture);
      sent_ = 0;
      if (piece_.empty()) break;
    }
    const size_t taken = offer_to_serial(piece_.view().substr(sent_));
    if (taken == 0) {
      if (has_sent) last_sent_ = now();
      return now() - last_sent_ < patience;
    }
    sent_ += taken;
    has_drawn_ = has_sent = true;
  }
  return false;
}

void SerialTerminal::write_lines(std::string_view lines) {
  if (has_drawn_) {
    write_serial(piece_.view().substr(sent_));
    write_serial(TerminalEncoder::farewell);
  }
  sent_ = piece_.size();
  has_drawn_ = false;
  for (const char& letter : lines)
    write_serial(letter == '\n' ? "\r\n" : std::string_view(&letter, 1));
}

std::optional<Key> SerialTerminal::poll() {
  constexpr int most_bytes = 64;
  for (int count = 0; count < most_bytes; count++) {
    if (const std::optional<Key> key = decoder_.take()) return key;
    const std::optional<uint8_t> byte = read_serial();
    if (!byte) {
      decoder_.feed_silence(now() - last_received_);
      break;
    }
    decoder_.feed(*byte);
    last_received_ = now();
  }
  return decoder_.take();
}

}  // namespace framewalk
