// title: smash: past the end of an array
// chapter: When it goes wrong
// order: 620
int input[] = {1,2,3,4};

void copy(int *to, int n) {
  for (int i = 0; i < n; i++)
    // say: to[{i}] is the slot at {to + i*4}, which holds {[to + i*4]}. The last
    //   slot of pair is at {to + 4}.
    to[i] = input[i];
}

void victim(void) {
  int pair[2];
  // mark: safe
  // say: pair starts at {&pair}, and arrays run up, towards higher addresses.
  // ask (call): copy is told to write {[esp+4]:d} numbers. Where will the last two land?
  //   = On victim's saved EBP, at {safe.ebp}, and on its return address, at
  //   {safe.ebp + 4}. The key e runs a line at a time.
  // say (add esp): A stack protector would put a secret value, a canary, between
  //   pair and the saved EBP, below {ebp}. An overrun must cross it, and a
  //   check here would abort.
  copy(pair, 4);
  // ask (leave): What will leave put in EBP?
  //   = {ebp}, a number from the input.
  // say (ret): ret trusts the stack too. It will jump to {[esp]} instead of
  //   {safe.[ebp+4]}: whoever wrote the input has chosen where.
}

// say: C does not check array bounds. Watch four numbers go into an array of
//   two, and see what lies just above it.
int main(void) {
  victim();
  return 0;
}

// remember: Above a local array lie the saved EBP and the return address. An
//   overrun replaces them in silence, and the crash comes later, at ret. Check
//   every length.
