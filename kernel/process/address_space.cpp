#include "kernel/process/address_space.h"

#include <algorithm>

#include "kernel/memory/allocator.h"
#include "lib/linux/image.h"

namespace framewalk {
namespace {

constexpr uint32_t top_level = 3;
constexpr uint32_t bits_per_level = 9;
constexpr uint32_t program_directories = 3;

// A table passes everything on, and leaves it to the entry for the page to say no.
constexpr uint64_t open_table = page::present | page::writable | page::user;

// One of the bits that the CPU leaves to the kernel: the entry's rights have been set.
constexpr uint64_t has_rights = 1 << 9;

size_t index_at(uint32_t level, Address address) {
  return static_cast<size_t>(address / page_size >> bits_per_level * level) % PageTable().size();
}

PageTable& table_under(uint64_t entry) { return *pointer_to<PageTable>(entry & page::address); }

uint64_t bits_for(Rights rights) {
  return has_rights | (rights >= Rights::read ? page::user : 0) |
         (rights == Rights::write ? page::writable : 0);
}

void free_entries(std::span<uint64_t> entries, uint32_t level) {
  for (uint64_t& entry : entries) {
    if (entry == 0) continue;
    if ((entry & page::present) != 0) {
      if (level > 0) free_entries(table_under(entry), level - 1);
      free_page(pointer_to(entry & page::address));
    }
    entry = 0;
  }
}

}  // namespace

AddressSpace::AddressSpace() : root_(reinterpret_cast<PageTable*>(allocate_page())) {
  root_->front() = physical_address_of(allocate_page()) | open_table;
  for (size_t index = 0; index < page_directories.size(); index++) {
    table_under(root_->front())[index] = physical_address_of(&page_directories[index]) | open_table;
  }
}

void AddressSpace::start_over(const Run& run) {
  for (PageTable& directory : std::span(page_directories).first(program_directories)) {
    free_entries(directory, 1);
  }
  free_entries(std::span(*root_).subspan(1), top_level);
  flush_page_translations();
  recent_.fill({});
  run_ = &run;
  ran_out_ = false;
}

MutableBytes AddressSpace::reach(Address address, Rights needed) {
  const Address page = align_down(address, page_size);
  const Rights loaded = rights_of_page(run_->program(), run_->state().layout, page);
  uint64_t* const entry = loaded == Rights::none ? nullptr : make_entry(page);
  if (entry == nullptr) return {};
  if (*entry == 0) *entry = bits_for(loaded);
  if ((*entry & bits_for(needed)) != bits_for(needed)) return {};

  if ((*entry & page::present) == 0) {
    uint8_t* const contents = take_page();
    if (contents == nullptr) return {};
    fill_page(run_->program(), page, {contents, page_size});
    *entry |= physical_address_of(contents) | page::present;
  }
  return MutableBytes(pointer_to(*entry & page::address), page_size)
      .subspan(static_cast<size_t>(address - page));
}

void AddressSpace::protect_page(Address page, Rights rights) {
  uint64_t* const entry = make_entry(page);
  if (entry == nullptr) return;
  *entry = (*entry & (page::address | page::present)) | bits_for(rights);
  if ((*entry & page::present) != 0) forget_translation(page);
}

bool AddressSpace::release_page(Address page) {
  uint64_t* const entry = find_entry(page);
  if (entry == nullptr) return false;
  const bool was_touched = (*entry & page::present) != 0;
  free_entries({entry, 1}, 0);
  if (was_touched) forget_translation(page);
  return was_touched;
}

const uint8_t* AddressSpace::gather(Address address, uint32_t size) {
  for (size_t done = 0; done < size;) {
    const Address next = address + done;
    const Bytes rest = reach(next, Rights::read);
    if (rest.empty()) break;
    recent_for(next) = {align_down(next, page_size), rest.data() - next % page_size};
    const size_t count = std::min(rest.size(), size - done);
    std::copy_n(rest.data(), count, gathered_.data() + done);
    done += count;
  }
  return gathered_.data();
}

uint8_t* AddressSpace::take_page() {
  uint8_t* const page = allocate_page();
  if (page == nullptr) ran_out_ = true;
  return page;
}

uint64_t* AddressSpace::find_entry(Address page) const {
  PageTable* table = root_;
  for (uint32_t level = top_level; level > 0; level--) {
    const uint64_t entry = (*table)[index_at(level, page)];
    if (entry == 0) return nullptr;
    table = &table_under(entry);
  }
  return &(*table)[index_at(0, page)];
}

uint64_t* AddressSpace::make_entry(Address page) {
  PageTable* table = root_;
  for (uint32_t level = top_level; level > 0; level--) {
    uint64_t& entry = (*table)[index_at(level, page)];
    if (entry == 0) {
      const uint8_t* const fresh = take_page();
      if (fresh == nullptr) return nullptr;
      entry = physical_address_of(fresh) | open_table;
    }
    table = &table_under(entry);
  }
  return &(*table)[index_at(0, page)];
}

// 32-bit code cannot name a higher page to invlpg.
void AddressSpace::forget_translation(Address page) {
  recent_for(page) = {};
  if (page > UINT32_MAX) return flush_page_translations();
  invalidate_page(static_cast<uint32_t>(page));
}

}  // namespace framewalk
