// Nearly all of its instructions are the library's.
#include <stdio.h>

void end_of_round(void) {}

int main(void) {
  for (int line = 0;; end_of_round()) {
    for (int i = 0; i < 30; i++, line++) printf("%d squared is %d\n", line, line * line);
  }
}
