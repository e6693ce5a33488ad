# From the first breakpoint to the exit, prints EIP, ESP and EBP before each instruction.
set startup-with-shell off
set language c
run
delete
while $_isvoid($_exitcode)
  printf "position %u %u %u\n", $eip, $esp, $ebp
  stepi
end
