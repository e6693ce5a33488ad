// The queues in memory by which an xHCI controller takes requests and returns events
// (xHCI 1.2, sections 4.9 and 6.4).
//
// Neither side knows how far the other has come. A writer flips the cycle bit on each lap, and a
// reader stops at the first entry that still has the old one.
#pragma once

#include <array>
#include <optional>

#include "kernel/memory/paging.h"

namespace framewalk {

enum class TrbType : uint8_t {
  normal = 1,
  setup_stage = 2,
  data_stage = 3,
  status_stage = 4,
  link = 6,
  enable_slot = 9,
  disable_slot = 10,
  address_device = 11,
  configure_endpoint = 12,
  evaluate_context = 13,
  reset_endpoint = 14,
  stop_endpoint = 15,
  set_dequeue_pointer = 16,
  transfer_event = 32,
  command_event = 33,
  port_event = 34,
};

enum class Completion : uint8_t { success = 1, stall = 6, short_packet = 13, ring_stopped = 24 };

// A transfer request block: the one form of every request and event.
struct Trb {
  static constexpr uint32_t cycle = 1 << 0;

  uint64_t parameter = 0;
  uint32_t status = 0;
  uint32_t control = 0;

  static constexpr Trb of(TrbType type, uint64_t parameter, uint32_t length, uint32_t flags) {
    return {parameter, length, static_cast<uint32_t>(type) << 10 | flags};
  }
  static constexpr Trb command(TrbType type, uint8_t slot, uint8_t endpoint = 0,
                               uint64_t parameter = 0) {
    return of(type, parameter, 0, uint32_t{slot} << 24 | uint32_t{endpoint} << 16);
  }

  TrbType type() const { return static_cast<TrbType>(control >> 10 & 0x3F); }
  uint8_t slot() const { return static_cast<uint8_t>(control >> 24); }
  uint8_t endpoint() const { return control >> 16 & 0x1F; }
  uint8_t port() const { return static_cast<uint8_t>(parameter >> 24); }
  Completion completion() const { return static_cast<Completion>(status >> 24); }
  uint32_t bytes_missing() const { return status & 0xFFFFFF; }
  bool went_well() const {
    return completion() == Completion::success || completion() == Completion::short_packet;
  }
};
static_assert(sizeof(Trb) == 16);

// Commands, or the transfers of one endpoint. It must lie within a page.
class alignas(64) RequestRing {
 public:
  // Returns the physical address of the entry, by which an event names it.
  uint32_t push(Trb request) {
    const uint32_t address = physical_address_of(&entries_[next_]);
    hand_over(request);
    if (next_ == entries_.size() - 1) {
      constexpr uint32_t flip_cycle = 1 << 1;
      hand_over(Trb::of(TrbType::link, physical_address_of(&entries_), 0, flip_cycle));
      next_ = 0;
      cycle_ ^= Trb::cycle;
    }
    return address;
  }

  // The physical address of the next entry, with its cycle bit.
  uint32_t position() const { return physical_address_of(&entries_[next_]) | cycle_; }

 private:
  void hand_over(Trb request) {
    volatile Trb& entry = entries_[next_++];
    entry.parameter = request.parameter;
    entry.status = request.status;
    entry.control = request.control | cycle_;  // Last, since this makes it the controller's.
  }

  std::array<Trb, 32> entries_{};
  size_t next_ = 0;
  uint32_t cycle_ = Trb::cycle;
};

class alignas(page_size) EventRing {
 public:
  static constexpr uint32_t size = page_size / sizeof(Trb);

  std::optional<Trb> take() {
    const volatile Trb& entry = entries_[next_];
    if ((entry.control & Trb::cycle) != cycle_) return std::nullopt;
    const Trb event{entry.parameter, entry.status, entry.control};
    next_ = (next_ + 1) % size;
    if (next_ == 0) cycle_ ^= Trb::cycle;
    return event;
  }

  uint32_t position() const { return physical_address_of(&entries_[next_]); }

 private:
  std::array<Trb, size> entries_{};
  size_t next_ = 0;
  uint32_t cycle_ = Trb::cycle;
};

}  // namespace framewalk
