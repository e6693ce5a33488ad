// title: Smashing the stack
// chapter: When it goes wrong
// order: 620
int input[] = {1, 2, 3, 4};

void copy(int *to, int n) {
  for (int i = 0; i < n; i++)
    // ask: to[{i}] is at {to + i*4}, which holds {[to + i*4]}. Whose slot is that?
    //   = It holds {[to + i*4]:d} now. The array ends at {safe.ebp}, where victim's saved EBP
    //   lies, with its return address next.
    to[i] = input[i];
}

void victim(void) {
  int pair[2];
  // mark: safe
  // say: pair is at {&pair}, and arrays run up: towards the saved EBP at {ebp}
  //   and the return address, {[ebp+4]}. copy is told to write too many. The
  //   key e runs a line.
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
