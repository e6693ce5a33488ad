#include "kernel/devices/display.h"

#include <bit>

#include "kernel/embedded.h"
#include "kernel/memory/paging.h"

namespace framewalk {
namespace {

constexpr uint32_t vga_text_address = 0xB8000;
constexpr Rect vga_area{0, 0, vga_grid_size.columns, vga_grid_size.rows};

constinit volatile uint16_t* vga_text = nullptr;
constinit std::optional<Framebuffer> framebuffer;
constinit FramebufferMode mode;

void init_vga_text() {
  constexpr uint16_t crt_controller = 0x3D4;
  constexpr uint8_t cursor_start = 0x0A;
  constexpr uint8_t cursor_hidden = 0x20;
  write_port<uint16_t>(crt_controller, cursor_hidden << 8 | cursor_start);
  vga_text = pointer_to<volatile uint16_t>(vga_text_address);
}

void init_framebuffer(uint32_t scale) {
  const MutableBytes pixels = map_physical(mode.memory(), Caching::framebuffer);
  const std::optional<Font> font = Font::from_psf(embedded_font.bytes());
  if (!pixels.empty() && font) framebuffer.emplace(mode, pixels, *font, scale);
}

}  // namespace

GridSize init_display(const BootInfo& boot, const BootOptions& options) {
  if (boot.has_vga_text) init_vga_text();
  if (boot.framebuffer && options.framebuffer != Switch::off) {
    mode = *boot.framebuffer;
    init_framebuffer(options.scale);
  }
  return framebuffer ? framebuffer->size() : vga_grid_size;
}

void clear_display() {
  if (framebuffer) framebuffer->clear();
  for (size_t at = 0; vga_text != nullptr && at < vga_grid_size.cells(); at++) {
    vga_text[at] = std::bit_cast<uint16_t>(Cell{});
  }
}

void put_on_display(int x, int y, Cell cell) {
  if (framebuffer) framebuffer->put(x, y, cell);
  if (vga_text != nullptr && vga_area.contains(x, y)) {
    vga_text[y * vga_area.width + x] = std::bit_cast<uint16_t>(cell);
  }
}

void describe_display(TextWriter out) {
  if (!framebuffer) return out.append(vga_text != nullptr ? "VGA text 80x25" : "no screen");
  out.add("framebuffer {}x{}x{} {} at {}, scale {}", mode.width, mode.height, mode.bits_per_pixel,
          mode.channels[0].position == 0 ? "BGR" : "RGB", Hex{mode.address}, framebuffer->scale());
}

}  // namespace framewalk
