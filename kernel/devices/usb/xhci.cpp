// Starting the controller, giving it commands, and sorting the events that come back.
#include "kernel/devices/usb/xhci.h"

#include <utility>

#include "kernel/memory/allocator.h"

namespace framewalk {

bool Xhci::start() {
  if (!lend_scratch_pages()) return false;
  event_segment_ = {events_.position(), EventRing::size};
  is_running_ = registers_.start({physical_address_of(&device_table_), commands_.position(),
                                  physical_address_of(&event_segment_), events_.position()});
  changed_ports_ = ports_ = ((UsbPortSet{1} << registers_.port_count()) - 1) << 1;
  return is_running_;
}

// A controller may have too little memory of its own (section 4.20).
bool Xhci::lend_scratch_pages() {
  const uint32_t count = registers_.scratch_page_count();
  if (count == 0) return true;
  const MutableBytes table = allocate_block(count * sizeof(uint64_t));
  if (table.empty()) return false;
  for (size_t offset = 0; offset < table.size(); offset += sizeof(uint64_t)) {
    const uint8_t* page = allocate_page();
    if (page == nullptr) return false;
    store<uint64_t>(&table[offset], physical_address_of(page));
  }
  device_table_[0] = physical_address_of(table.data());
  return true;
}

// While nothing happens, this reads one word of memory and no register.
UsbPortSet Xhci::poll() {
  if (!is_running_) return 0;
  handle_events();
  return std::exchange(changed_ports_, 0) & ports_;
}

void Xhci::handle_events() {
  uint32_t count = 0;
  for (; count < EventRing::size; count++) {
    const std::optional<Trb> event = events_.take();
    if (!event) break;
    if (event->type() == TrbType::transfer_event) {
      handle_transfer_event(*event);
    } else if (event->type() == TrbType::port_event && event->port() <= most_usb_ports) {
      changed_ports_ |= UsbPortSet{1} << event->port();
    } else if (event->type() == TrbType::command_event && event->parameter == awaited_.request &&
               event->completion() != Completion::ring_stopped) {
      awaited_.outcome = event;
    }
  }
  if (count > 0) registers_.set_event_position(events_.position());
  memory_barrier();  // The controller has written to buffers behind the compiler's back.
}

void Xhci::handle_transfer_event(const Trb& event) {
  if (event.slot() == 0 || event.slot() > most_usb_devices) return;
  Slot& slot = slots_[event.slot()];
  if (event.endpoint() == xhci_control_index) {
    if (event.slot() != awaited_.device) return;
    if (event.parameter == awaited_.request || !event.went_well()) {
      awaited_.outcome = event;
    } else {
      awaited_.bytes_missing = event.bytes_missing();  // The data stage ended early.
    }
  } else if (event.went_well()) {
    slot.report_sizes[slot.reports_received++ % report_count] =
        slot.largest_report() - std::min(event.bytes_missing(), slot.largest_report());
  } else {
    slot.has_failed = true;
  }
}

std::optional<Trb> Xhci::await(uint32_t request, UsbDeviceId device) {
  constexpr Milliseconds patience = 1000;
  awaited_ = {request, device};
  registers_.ring_doorbell(device, device == 0 ? 0 : xhci_control_index);
  wait_until(patience, [this] {
    handle_events();
    return awaited_.outcome.has_value();
  });
  return awaited_.outcome;
}

// Returns its event, if it succeeded. A device that never takes its address holds up the whole
// ring, until that command is aborted.
std::optional<Trb> Xhci::run_command(Trb command) {
  if (!is_running_) return std::nullopt;
  const std::optional<Trb> event = await(commands_.push(command), 0);
  if (!event) is_running_ = registers_.abort_command(commands_.position());
  return event && event->went_well() ? event : std::nullopt;
}

}  // namespace framewalk
