// Prints the chain of frames in a kernel's panic. Compile with -fno-omit-frame-pointer.
#include <framewalk/chain_walker.h>

extern "C" char text_start[], text_end[];  // From your linker script.
extern "C" int kprintf(const char* format, ...);

struct OwnMemory {
  bool read_word(uint64_t at, uint64_t& word) const {
    word = *reinterpret_cast<const uintptr_t*>(at);  // Only ever asked inside the stack.
    return true;
  }
  bool is_code(uint64_t at) const {
    return at >= uintptr_t(text_start) && at < uintptr_t(text_end);
  }
};

void print_frames(uintptr_t stack_low, uintptr_t stack_high) {
  const auto frame = uintptr_t(__builtin_frame_address(0));
  const OwnMemory memory;
  framewalk::ChainWalker walker(memory, {frame, frame, stack_low, stack_high, sizeof(void*)});
  while (walker.next()) kprintf("  called from %p\n", uintptr_t(walker.link().return_address));
  kprintf("  end: %s\n", name_of(walker.end()));
}
