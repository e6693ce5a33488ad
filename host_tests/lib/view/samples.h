// Programs that the tests of the view and of the session share. Each is built once.
#pragma once

#include <fmt/format.h>

#include "host_tests/support/test_session.h"

namespace framewalk {

// Step 4 is the call, and step 11 stores the sum.
inline const TestProgram& sum_sample() {
  static const TestProgram built = TestProgram::from_text("sum.c", R"(int total = 40;
int add(int a, int b) {
  int sum = a + b;
  return sum;
}
int main(void) {
  return add(2, 3);
}
)");
  return built;
}

inline const TestProgram& deep_sample() {
  static const TestProgram built =
      TestProgram::from_text("deep.c", R"(int bottom(void) { return 0; }
int down(int n) {
  return n == 0 ? bottom() : down(n - 1) + 1;
}
int main(void) { return down(99); }
)");
  return built;
}

// Prints "Name? ", and then prints back whatever one read gives it, until the input ends.
inline const TestProgram& echo_sample() {
  static const TestProgram built = TestProgram::from_text("echo.asm", R"(global main
section .data
question: db "Name? "
section .bss
line:   resb 64
section .text
main:   push ebx
        mov ecx, question
        mov edx, 6
.print: mov eax, 4
        mov ebx, 1
        int 0x80
        mov eax, 3
        mov ebx, 0
        mov ecx, line
        mov edx, 64
        int 0x80
        mov edx, eax
        test eax, eax
        jnz .print
        pop ebx
        ret
)");
  return built;
}

// Line 6 overwrites the return address, and the return then crashes.
inline const TestProgram& smash_sample() {
  static const TestProgram built = TestProgram::from_text("smash.asm", R"(global main
section .text
victim: push ebp
        mov ebp, esp
        nop
        mov dword [ebp+4], 0x41414141
        pop ebp
        ret
main:   call victim
        xor eax, eax
        ret
)");
  return built;
}

inline TestProgram lesson_sample(const std::string& name, int order, const std::string& chapter) {
  return TestProgram::from_text(name + ".asm", fmt::format(R"(; title: All about {0}
; chapter: {2}
; order: {1}
global main
section .text
main:
  ; say: Watch {0} closely.
  ; ask: What will EAX be? = It is {{eax:d}}.
  mov eax, 7
  ret
; remember: Never forget {0}.
)",
                                                           name, order, chapter));
}

inline const std::vector<Bytes>& course_sample() {
  static const std::array lessons = {lesson_sample("alpha", 1, "Beginnings"),
                                     lesson_sample("beta", 2, "Endings")};
  static const std::vector<Bytes> files = {lessons[1].bytes(), sum_sample().bytes(),
                                           lessons[0].bytes()};
  return files;
}

}  // namespace framewalk
