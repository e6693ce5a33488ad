// Arguments, input, both output streams, floating point, and the string functions at every offset.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) printf("[%s]", argv[i]);
  int whole;
  double real;
  char line[64];
  if (scanf("%d %lf ", &whole, &real) != 2) return 1;
  printf("%d %.6f %.3Lf %g\n", whole, sqrt(real), (long double)real / 3, pow(real, whole));
  while (fgets(line, sizeof line, stdin)) fprintf(stderr, "%zu:%s", strlen(line), line);

  char text[200] = "";
  for (size_t length = 1; length < 90; length += 11) {
    memset(text + length % 5, 'a' + (int)length % 26, length);
    memmove(text + 100, text + length % 7, length);
    printf("%d ", strcmp(text, text + 100) > 0);
  }
  return feof(stdin) ? 300 : 2;
}
