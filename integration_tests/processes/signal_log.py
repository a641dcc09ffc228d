"""Prints "ready PID", then the number of each signal that arrives, until SIGRTMAX does."""

import os
import signal

every = signal.valid_signals()
signal.pthread_sigmask(signal.SIG_BLOCK, every)
print("ready", os.getpid(), flush=True)
arrived = signal.sigtimedwait(every, 30)
while arrived and arrived.si_signo != signal.SIGRTMAX:
    print(arrived.si_signo, flush=True)
    arrived = signal.sigtimedwait(every, 30)
