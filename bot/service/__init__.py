"""The running App: receiver, worker, executor, timers and recovery."""
