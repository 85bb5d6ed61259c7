"""The running App: it receives webhooks, works through the queue, and runs timers and sweeps."""
