long seventh(long a, long b, long c, long d, long e, long f, long g, long h);
int main(void) { return seventh(1, 2, 3, 4, 5, 6, 7, 8) - 7; }
