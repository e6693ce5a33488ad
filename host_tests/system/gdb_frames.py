"""For gdb: prints "frames IP RETURN_ADDRESS..." each time the program reaches one of $ADDRESSES."""

import os

import gdb


def real_frame_addresses() -> list[int]:
    """The pc of each frame that is on the stack: an inlined or a tail call has none there."""
    addresses = []
    frame = gdb.newest_frame()
    while frame is not None:
        if frame.type() == gdb.NORMAL_FRAME:
            addresses.append(frame.pc())
        frame = frame.older()
    return addresses


class Reporter(gdb.Breakpoint):
    def stop(self) -> bool:
        print("\nframes", *(f"{address:x}" for address in real_frame_addresses()))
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
