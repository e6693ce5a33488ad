#include "lib/abi/abi.h"

namespace framewalk {
namespace {

using enum Register;
using Names = std::array<std::string_view, max_registers + 1>;

constexpr Names names_32 = {"EAX", "ECX", "EDX", "EBX", "ESP", "EBP", "ESI", "EDI"};
constexpr Names lower_names_32 = {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi"};
constexpr Names names_64 = {"RAX", "RCX", "RDX", "RBX", "RSP", "RBP", "RSI", "RDI",
                            "R8",  "R9",  "R10", "R11", "R12", "R13", "R14", "R15"};
constexpr Names lower_names_64 = {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
                                  "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};

constexpr std::array arguments_64 = {di, si, dx, cx, r8, r9};
constexpr std::array system_call_arguments_32 = {bx, cx, dx, si, di, bp};
constexpr std::array system_call_arguments_64 = {di, si, dx, r10, r8, r9};

}  // namespace

constexpr Abi cdecl_abi = {
    .name = "cdecl",
    .word_size = 4,
    .word_mask = 0xFFFF'FFFF,
    .register_count = 8,
    .xmm_count = 8,
    .red_zone = 0,
    .call_alignment = 16,
    .preserved = {bx, bp, si, di},
    .scratch = {ax, cx, dx},
    .arguments = {},
    .xmm_arguments = 0,
    .system_call_arguments = system_call_arguments_32,
    .names = names_32,
    .lower_names = lower_names_32,
    .ip_name = "EIP",
};

constexpr Abi system_v_abi = {
    .name = "System V",
    .word_size = 8,
    .word_mask = 0xFFFF'FFFF'FFFF'FFFF,
    .register_count = 16,
    .xmm_count = 16,
    .red_zone = 128,
    .call_alignment = 16,
    .preserved = {bx, bp, r12, r13, r14, r15},
    .scratch = {ax, cx, dx, si, di, r8, r9, r10, r11},
    .arguments = arguments_64,
    .xmm_arguments = 8,
    .system_call_arguments = system_call_arguments_64,
    .names = names_64,
    .lower_names = lower_names_64,
    .ip_name = "RIP",
};

}  // namespace framewalk
