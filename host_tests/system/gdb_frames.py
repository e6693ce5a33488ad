"""For gdb: prints "frames IP RETURN_ADDRESS..." each time the program reaches one of $ADDRESSES."""

import os

import gdb


def describe_frames() -> str:
    """The pc of each frame on the stack, where an inlined or a tail call has none.

    Where the compiler's unwind table is wrong, gdb does not get to _start, and this says "lost".
    """
    addresses = []
    frame = gdb.newest_frame()
    while frame is not None and frame.name() is not None:
        if frame.type() == gdb.NORMAL_FRAME:
            addresses.append(f"{frame.pc():x}")
        if frame.name() == "_start":
            return " ".join(addresses)
        frame = frame.older()
    return f"{gdb.newest_frame().pc():x} lost"


class Reporter(gdb.Breakpoint):
    def stop(self) -> bool:
        print("\nframes", describe_frames())
        return False


gdb.execute("set backtrace past-main on")
gdb.execute("set backtrace past-entry on")
gdb.execute("set breakpoint always-inserted on")
gdb.execute("set startup-with-shell off")
gdb.execute("set displaced-stepping off")
gdb.execute("set language c")
for place in os.environ["ADDRESSES"].split():
    Reporter(f"*{place}", internal=True)
gdb.execute("run")
