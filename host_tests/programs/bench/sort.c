// An insertion sort, over and over.
void end_of_round(void) {}

static int numbers[100];

static void sort(int *items, int count) {
  for (int i = 1; i < count; i++) {
    const int item = items[i];
    int j = i;
    for (; j > 0 && items[j - 1] > item; j--) items[j] = items[j - 1];
    items[j] = item;
  }
}

int main(void) {
  for (unsigned seed = 1;; end_of_round()) {
    for (int i = 0; i < 100; i++) numbers[i] = (int)((seed = seed * 1103515245 + 12345) >> 16);
    sort(numbers, 100);
  }
}
